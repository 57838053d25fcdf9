"""Train and run a recurrent translator."""

from importlib import import_module
from typing import Any

from nmt.errors import UserError

__all__ = ["Translator", "UserError"]


def __getattr__(name: str) -> Any:
    # Loaded on first use: the translator imports torch, which `--help` must not wait for.
    if name == "Translator":
        return import_module("nmt.translator").Translator
    raise AttributeError(f"module 'nmt' has no attribute {name!r}")
