"""Where `nmt translate` takes its lines from, and where it puts their translations."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import chain, groupby
from pathlib import Path
from typing import BinaryIO

from nmt.cli.batches import ArrivingBatches, full_batches, with_progress
from nmt.cli.console import tell
from nmt.cli.directions import Directions
from nmt.errors import UserError
from nmt.files.atomic import atomic_writer
from nmt.files.folders import refuse_overwrite
from nmt.files.lines import read_lines, stream_lines

Batches = Iterable[list[str]]
Routed = Iterator[tuple[str | None, list[str]]]  # batches, each after its source language


def argument_lines(texts: Sequence[str]) -> list[list[str]]:
    """Each argument is a line, or several if it holds line ends."""
    arguments = []
    for number, text in enumerate(texts, 1):
        # Path.is_file would raise on a sentence that is too long for a file name.
        if any(mark in text for mark in "./\\") and os.path.isfile(text):  # noqa: PTH113
            raise UserError(f"{text} is a file. To use its lines, give --input {text}.")
        try:
            # Under an ASCII locale Python hands over the bytes of UTF-8 text as surrogates.
            text = text.encode("utf-8", "surrogateescape").decode("utf-8")
        except UnicodeError:
            raise UserError(
                f"Argument {number} is not UTF-8. Put the text in a file, and give --input."
            ) from None
        arguments.append(text.replace("\r\n", "\n").removesuffix("\n").split("\n"))
    return arguments


def each_in_its_language(texts: Batches, directions: Directions) -> Routed:
    for src, neighbours in groupby(_watched(texts, directions), directions.source_of):
        yield from ((src, batch) for batch in full_batches(chain.from_iterable(neighbours)))


def all_in_one_language(batches: Batches, directions: Directions) -> Routed:
    """The first batch that has words decides: a pipe may be waiting for its answer."""
    src, done, is_watching = None, 0, directions.guesses
    for batch in _watched(batches, directions):
        src = src or directions.source_of(batch)
        for number, line in enumerate(batch if is_watching else (), done + 1):
            if (other := directions.source_of([line])) not in (src, None):
                tell(
                    f"Warning: line {number} looks like {other}, but the whole input is "
                    f"translated from {src}. --src names its language."
                )
                is_watching = False
                break
        done += len(batch)
        yield src, batch


def _watched(batches: Batches, directions: Directions) -> Batches:
    """The same batches, with a warning at the first line that neither shipped model can read."""
    rest = iter(batches)
    if directions.guesses:
        from nmt.cli.guessing import is_third_language

        for batch in rest:
            if line := next(filter(is_third_language, batch), None):
                tell(
                    f"Warning: {line.strip()[:30]!r} looks like neither English nor Chinese, and "
                    "the shipped models know only those. For another language, give --model."
                )
            yield batch
            if line:
                break
    yield from rest


def pipe_batches() -> Batches:
    if sys.stdin.isatty():
        tell("Reading lines from the keyboard. Ctrl-D ends them (on Windows, Ctrl-Z and Enter).")
    # Python aborts at exit if a thread is still waiting on sys.stdin's own buffer.
    stream = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
    return ArrivingBatches(stream_lines(stream, "standard input"))


def file_batches(
    path: Path, languages: Sequence[str], encoding: str | None, show_progress: bool
) -> Batches:
    batches = full_batches(read_lines(path, languages, encoding))
    if not path.is_file():  # a named pipe, which can be read only once
        return batches
    # Reading is so much faster than translating that a fault on the last line is best found now.
    total = sum(1 for _ in read_lines(path, languages, encoding))
    return with_progress(batches, total) if show_progress else batches


def open_output(path: Path | None, inputs: Sequence[Path]) -> AbstractContextManager[BinaryIO]:
    # Appending to the input with >> would feed each translation back in, without end.
    refuse_overwrite(path or Path("/dev/stdout"), inputs)
    return atomic_writer(path) if path else nullcontext(sys.stdout.buffer)
