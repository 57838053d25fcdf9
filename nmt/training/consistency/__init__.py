"""Losses beyond plain cross-entropy, one method a file. See docs/recipes.md."""
