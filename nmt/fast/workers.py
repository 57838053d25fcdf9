"""Threads that each run whole pieces of work: small products use several cores badly."""

import ctypes
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

Result = TypeVar("Result")


class Workers:
    """At most `limit` of them, since their Python parts take turns; spare cores go to torch."""

    def __init__(self, threads: int, limit: int, uses_torch: bool = True) -> None:
        _keep_freed_memory()
        self.count = min(threads, limit)
        self._threads_each, self._uses_torch = threads // self.count, uses_torch
        self._start()

    def map(self, work: Callable[..., Result], *arguments: Iterable[object]) -> list[Result]:
        if self._process != os.getpid():  # threads do not survive a fork
            self._start()
        return list(self._pool.map(work, *arguments))

    def _start(self) -> None:
        pool = ThreadPoolExecutor(self.count, "nmt-worker")
        if self._uses_torch:
            self._share_out_torch(pool)
        self._pool, self._process = pool, os.getpid()

    def _share_out_torch(self, pool: ThreadPoolExecutor) -> None:
        import torch

        everyone = threading.Barrier(self.count)

        def limit_torch(worker: int) -> None:
            torch.get_num_threads()  # a thread's first call applies the default, undoing any limit
            torch.set_num_threads(self._threads_each)
            everyone.wait()

        # Each limit also becomes the default for new threads, which this puts back.
        with torch_threads(1):
            list(pool.map(limit_torch, range(self.count)))


@contextmanager
def torch_threads(threads: int) -> Iterator[None]:
    """For the calling thread. torch's helpers spin after each call, on cores that workers need."""
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@cache
def _keep_freed_memory() -> None:
    """glibc would return each batch's memory to the system, and faulting it in again is slow."""
    if "CS_GNU_LIBC_VERSION" in getattr(os, "confstr_names", ()):
        trim_threshold, top_pad, mmap_threshold = -1, -2, -3
        for setting, megabytes in ((trim_threshold, 256), (top_pad, 64), (mmap_threshold, 32)):
            ctypes.CDLL(None).mallopt(setting, megabytes * 2**20)
