"""Placeholder."""


def glossary() -> None:
    """Placeholder."""
