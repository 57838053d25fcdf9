"""Scores and analyses as one HTML page, and attention as pictures."""
