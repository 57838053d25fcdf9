"""Beam search, with greedy search, sampling, ensembles and constraints as its cases."""
