"""Ctrl-C that waits for the end of a step."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]
# A launcher may pass on a Ctrl-C that the process has had already.
_ECHO_SECONDS = 1.0


@contextmanager
def deferred_interruption() -> Iterator[list[float]]:
    """The times of the requests to stop. Ctrl-C again, a while later, interrupts at once."""
    requests: list[float] = []

    def handle(number: int, frame: object) -> None:
        requests.append(time.perf_counter())
        if number == signal.SIGINT and requests[-1] - requests[0] > _ECHO_SECONDS:
            raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    # What `nohup` has set to be ignored stays so.
    heeded = [each for each in _SIGNALS if is_main and signal.getsignal(each) != signal.SIG_IGN]
    before = {number: signal.signal(number, handle) for number in heeded}
    try:
        yield requests
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
