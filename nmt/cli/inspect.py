"""Placeholder."""


def inspect() -> None:
    """Placeholder."""
