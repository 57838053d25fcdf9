"""Lines in batches: large for speed, bounded for memory, and never held back for a slow pipe."""

import sys
import threading
from collections.abc import Iterable, Iterator

from nmt.cli.console import stderr

# The translator sorts a batch by length, so the more lines it is given the less it pads.
BATCH_LINES = 4096
BATCH_CHARACTERS = 400_000
_LINES_WORTH_A_BAR = 500


class _Batch:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._characters = 0

    def add(self, line: str) -> None:
        self.lines.append(line)
        self._characters += len(line)

    def is_full(self) -> bool:
        return len(self.lines) >= BATCH_LINES or self._characters >= BATCH_CHARACTERS

    def take(self) -> list[str]:
        lines, self.lines, self._characters = self.lines, [], 0
        return lines


def full_batches(lines: Iterable[str]) -> Iterator[list[str]]:
    """For lines that are all at hand."""
    batch = _Batch()
    for line in lines:
        batch.add(line)
        if batch.is_full():
            yield batch.take()
    if batch.lines:
        yield batch.take()


def with_progress(batches: Iterable[list[str]], total: int) -> Iterator[list[str]]:
    """The same batches, with a bar for someone who is watching and has to wait."""
    if total < _LINES_WORTH_A_BAR or not sys.stderr.isatty():
        yield from batches
        return
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=stderr(), transient=True, refresh_per_second=2) as progress:
        task = progress.add_task("Translating", total=total)
        for batch in batches:
            yield batch
            progress.advance(task, len(batch))


class ArrivingBatches:
    """For a pipe: each batch is whatever has arrived since the last one was taken.

    A thread does the reading, because Windows cannot ask a pipe whether a read would block.
    It starts at once, and pauses while a full batch is waiting.
    """

    def __init__(self, lines: Iterable[str]) -> None:
        self._batch = _Batch()
        self._end: Exception | None = None
        self._change = threading.Condition()
        threading.Thread(target=self._read, args=(lines,), daemon=True).start()

    def __iter__(self) -> "ArrivingBatches":
        return self

    def __next__(self) -> list[str]:
        with self._change:
            while not self._batch.lines:
                if self._end:
                    raise self._end
                self._change.wait(0.2)  # Windows delivers Ctrl-C only between waits
            self._change.notify()
            return self._batch.take()

    def _read(self, lines: Iterable[str]) -> None:
        end: Exception = StopIteration()
        try:
            for line in lines:
                with self._change:
                    while self._batch.is_full():
                        self._change.wait()
                    self._batch.add(line)
                    self._change.notify()
        except Exception as error:  # raised in its turn, after the lines that came before it
            end = error
        with self._change:
            self._end = end
            self._change.notify()
