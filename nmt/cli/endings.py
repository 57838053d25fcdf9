"""How a command ends when the fault is not the program's: a status, and no traceback."""

import errno
import os
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import typer

from nmt.cli.console import tell
from nmt.errors import UserError

BAD_INPUT = 2
CLOSED_PIPE = 141  # what a shell reports of any filter whose reader has left


def ending_cleanly(command: Callable[..., None]) -> Callable[..., None]:
    """Ctrl-C needs nothing here: typer ends quietly with status 130."""

    @wraps(command)
    def guarded(**options: Any) -> None:
        try:
            command(**options)
            sys.stdout.flush()
        except UserError as error:
            tell(f"Error: {error}")
            raise typer.Exit(BAD_INPUT) from None
        except OSError as error:
            _settle_stdout()
            if _is_closed_pipe(error):
                raise typer.Exit(CLOSED_PIPE) from None
            place = f"{error.filename}: " if error.filename else ""
            tell(f"Error: {place}{error.strerror or error}.")
            raise typer.Exit(BAD_INPUT) from None

    return guarded


def _is_closed_pipe(error: OSError) -> bool:
    as_windows_says_it = os.name == "nt" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or as_windows_says_it


def _settle_stdout() -> None:
    """Drop what cannot be written, or Python would try again at exit, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
