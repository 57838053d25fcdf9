"""Threads that each run whole pieces of work: small products use several cores badly."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import numpy as np
import torch

Result = TypeVar("Result")


class Workers:
    """At most `limit` of them, since their Python parts take turns; spare cores go to torch."""

    def __init__(self, threads: int, limit: int) -> None:
        # Once glibc has freed a block this large, it keeps smaller ones for reuse. Otherwise it
        # returns each batch's memory to the system, and faulting it in again costs a tenth.
        np.empty(31 * 2**20, np.uint8)
        self.count = min(threads, limit)
        self._pool = ThreadPoolExecutor(
            self.count, "nmt-worker", _limit_torch, (threads // self.count,)
        )

    def map(self, work: Callable[..., Result], *arguments: Iterable[object]) -> list[Result]:
        return list(self._pool.map(work, *arguments))


@contextmanager
def torch_threads(threads: int) -> Iterator[None]:
    """For the calling thread. torch's helpers spin after each call, on cores that workers need."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def _limit_torch(threads: int) -> None:
    torch.get_num_threads()  # a thread's first call applies torch's default, undoing any limit
    torch.set_num_threads(threads)
