"""One file a command: parsing and printing only."""

import gc
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from nmt.cli.console import notes_on_stderr, use_utf8
from nmt.cli.endings import ending_cleanly

COMMANDS = (
    "train",
    "translate",
    "evaluate",
    "compare",
    "prepare",
    "inspect",
    "glossary",
    "augment",
    "vectors",
)


def main() -> NoReturn:
    """The `nmt` program."""
    _run_process(_program())


def run_alone(command: Callable[..., None]) -> NoReturn:
    """One command as a program of its own, for `train.py` and `translate.py`."""
    _run_process(_app_of([command]))


def run(arguments: Sequence[str]) -> int:
    """`nmt` with these arguments, inside the calling process. Returns the exit status."""
    return _status_of(_program(), arguments)


def _program() -> typer.Typer:
    app = _app_of([getattr(import_module(f"nmt.cli.{name}"), name) for name in COMMANDS])
    app.callback(no_args_is_help=True)(_program_options)
    return app


def _app_of(commands: Sequence[Callable[..., None]]) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        pretty_exceptions_enable=False,
        rich_markup_mode=None,  # rich would double the time that --help takes
    )
    for command in commands:
        app.command()(ending_cleanly(command))
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"nmt {version('nmt')}")
        raise typer.Exit


def _program_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Train and run a GRU translator, from raw text to a BLEU report."""


def _status_of(app: typer.Typer, arguments: Sequence[str]) -> int:
    try:
        with notes_on_stderr():
            # Left to find the arguments itself, typer expands `?` and `$` in them on Windows.
            app(arguments)
    except SystemExit as end:
        return int(end.code or 0)
    return 0


def _run_process(app: typer.Typer) -> NoReturn:
    use_utf8()
    # Importing torch makes objects by the hundred thousand, all of which live to the end. Left
    # alone, the collector searches them again and again at the start, and once more at the exit.
    gc.set_threshold(500_000)
    status = _status_of(app, sys.argv[1:])
    gc.freeze()
    sys.exit(status)
