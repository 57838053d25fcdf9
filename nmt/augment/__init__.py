"""Noise on training pairs, one method a file."""
