"""Runs a command, and measures its time and memory."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent

Command = Sequence[object]


class Finished(NamedTuple):
    log: str
    seconds: float
    peak_megabytes: float | None


class CommandFailed(SystemExit):
    """Ends the benchmark with the last lines that the command printed."""


def run(
    command: Command,
    environment: Mapping[str, str] | None = None,
    stdin: Path | None = None,
    stop_after: Callable[[str], bool] | None = None,
    watch_memory: bool = False,
) -> Finished:
    """A line of output that satisfies `stop_after` ends the run early, as a success."""
    words = [str(word) for word in command]
    lines, stopped = [], False
    start = time.perf_counter()
    with (
        (stdin or Path(os.devnull)).open("rb") as source,
        ThreadPoolExecutor(1) as watcher,
        subprocess.Popen(
            words,
            env={**os.environ, **(environment or {})},
            stdin=source,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as process,
    ):
        peak = watcher.submit(_peak_megabytes, process) if watch_memory else None
        for line in process.stdout or ():
            lines.append(line)
            if stopped := bool(stop_after and stop_after(line)):
                process.kill()
                break
        process.wait()
        seconds = time.perf_counter() - start
    if process.returncode and not stopped:
        raise CommandFailed(f"{' '.join(words)}\nfailed with:\n{''.join(lines[-25:])}")
    return Finished("".join(lines), seconds, peak.result() if peak else None)


def _peak_megabytes(process: subprocess.Popen[str]) -> float:
    """Sampled, because the system's own peak leaves out workers and takes in this process."""
    import psutil

    peak, pause = 0, 0.01
    while process.returncode is None:
        with suppress(psutil.Error):
            parent = psutil.Process(process.pid)
            family = [parent, *parent.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(pause := min(pause * 1.2, 0.2))
    return peak / 1e6


def note(message: str) -> None:
    """Progress goes to stderr, so that stdout holds the table alone."""
    print(time.strftime("%H:%M:%S"), message, file=sys.stderr, flush=True)
