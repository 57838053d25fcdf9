"""Libraries that only some features need, which are installed as extras."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType

from nmt.errors import UserError


@contextmanager
def needing(extra: str, feature: str = "This") -> Iterator[None]:
    """Turns a failed import into the command that installs what is missing."""
    try:
        yield
    except ImportError as error:
        raise UserError(
            f"{feature} needs the module {error.name}, which comes with nmt's `{extra}` extra. "
            f'In the checkout, run: pip install ".[{extra}]"'
        ) from error


def require(module: str, extra: str, feature: str = "This") -> ModuleType:
    with needing(extra, feature):
        return import_module(module)
