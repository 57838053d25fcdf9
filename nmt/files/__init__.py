"""Lines and tables in, atomic writes out."""
