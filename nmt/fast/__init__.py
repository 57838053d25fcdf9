"""Faster equivalents of the plain network. Each is tested against it."""
