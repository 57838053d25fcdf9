"""Scores, how far they can be trusted, and where a system goes wrong."""
