"""Run a job over a stream of batches on several cores, in order and in bounded memory."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from typing import Any, TypeVar

from nmt.errors import UserError

Batch = TypeVar("Batch")
Result = TypeVar("Result")

# A worker takes two seconds to load its segmenters: about as long as this many batches take.
MIN_BATCHES_FOR_WORKERS = 12
# Each holds 200 MB of segmenters, and one reader cannot keep more of them busy.
_MAX_WORKERS = 24

_job: Callable[[Any], Any]


def map_in_order(
    job: Callable[[Batch], Result], batches: Iterable[Batch], workers: int
) -> Iterator[Result]:
    """`map(job, batches)`. The job is pickled once for each worker."""
    batches = iter(batches)
    first = list(islice(batches, MIN_BATCHES_FOR_WORKERS))
    if workers == 1 or len(first) < MIN_BATCHES_FOR_WORKERS:
        yield from map(job, chain(first, batches))
        return
    workers = min(workers, _MAX_WORKERS)
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker, (job,))
    pending: deque[Future[Result]] = deque()
    try:
        for batch in chain(first, batches):
            pending.append(pool.submit(_run_job, batch))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool as error:
        raise UserError(
            "A worker process died, most likely for want of memory. Try --threads 1."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(job: Callable[[Any], Any]) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _run_job(batch: Any) -> Any:
    return _job(batch)
