"""Libraries that only some features need: asking for them, and doing without them."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType

from nmt.errors import UserError


@contextmanager
def needing(extra: str, feature: str) -> Iterator[None]:
    """Turns a failed import into the command that installs what is missing."""
    try:
        yield
    except ImportError as error:
        raise UserError(
            f"{feature} needs the module {error.name}, which comes with nmt's `{extra}` extra. "
            f'In the checkout, run: pip install -e ".[{extra}]"'
        ) from error


def require(module: str, extra: str, feature: str) -> ModuleType:
    with needing(extra, feature):
        return import_module(module)


@contextmanager
def hidden(module: str) -> Iterator[None]:
    """From a library that would spend time importing it only because it is installed."""
    if module in sys.modules:
        yield
        return
    sys.modules[module] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules[module]
