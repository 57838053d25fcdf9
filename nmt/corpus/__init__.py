"""Corpora: read, clean, split, encode to disk, batch."""
