"""What reaches the terminal: UTF-8, with users' text shown as text."""

import io
import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

_CONTROLS = [*range(0x20), *range(0x7F, 0xA0)]
_SPELT_OUT = {code: f"\\x{code:02x}" for code in _CONTROLS if chr(code) not in "\t\n"}
# How Python holds the bytes of a file name that the locale cannot decode.
_UNDECODED = re.compile("[\udc80-\udcff]+")


def use_utf8() -> None:
    """Whatever the locale, and with the same line ends on every system."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        # A stream that the caller closed is None, which `print` would take to mean stdout.
        stream = getattr(sys, name) or open(os.devnull, mode)  # noqa: PTH123, SIM115
        setattr(sys, name, stream)
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def printable(text: str) -> str:
    """`text` with its control characters spelt out, so that a terminal does not obey them."""
    return _UNDECODED.sub(_as_utf8, text).translate(_SPELT_OUT)


def _as_utf8(undecoded: re.Match[str]) -> str:
    return undecoded[0].encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def tell(message: str) -> None:
    """A message for the user, on stderr. Unlike a console it needs no rich, and never wraps."""
    print(printable(message), file=sys.stderr, flush=True)


def stdout() -> "Console":
    return _console(on_stderr=False)


def stderr() -> "Console":
    return _console(on_stderr=True)


@cache
def _console(on_stderr: bool) -> "Console":
    from rich.console import Console

    return Console(stderr=on_stderr, markup=False, emoji=False, highlight=False)


class _NoteHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        label = "Warning: " if record.levelno >= logging.WARNING else ""
        tell(label + record.getMessage())


@contextmanager
def notes_on_stderr() -> Iterator[None]:
    """Show what the library tells the `nmt` logger."""
    logger, handler = logging.getLogger("nmt"), _NoteHandler()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
