"""Every command and the Python API, over sizes of input and in both directions."""
