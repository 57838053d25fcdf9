"""Variants of a config, trained alike and scored in one report."""
