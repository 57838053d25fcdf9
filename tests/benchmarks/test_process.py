import sys

import pytest

from benchmarks.process import CommandFailed, run


def test_a_failure_shows_what_the_command_printed():
    with pytest.raises(CommandFailed, match="with:\nno such model"):
        run([sys.executable, "-c", "raise SystemExit('no such model')"])


def test_an_endless_command_stops_at_the_line_asked_for():
    endless = [sys.executable, "-uc", "import itertools\nfor n in itertools.count(): print(n)"]
    assert run(endless, stop_after=lambda line: line == "2\n").log == "0\n1\n2\n"


def test_memory_counts_a_child_process():
    child = "import time; data = b'x' * 100_000_000; time.sleep(0.6)"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
    assert run([sys.executable, "-c", parent], watch_memory=True).peak_megabytes > 100
