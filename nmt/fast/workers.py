"""Threads that each run whole pieces of work: small products use several cores badly."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

Result = TypeVar("Result")


class Workers:
    """At most `limit` of them, since their Python parts take turns; spare cores go to torch."""

    def __init__(self, threads: int, limit: int) -> None:
        self.count = min(threads, limit)
        self._pool = ThreadPoolExecutor(
            self.count, "nmt-worker", _limit_torch, (threads // self.count,)
        )

    def map(self, work: Callable[..., Result], *arguments: Iterable[object]) -> list[Result]:
        return list(self._pool.map(work, *arguments))


def _limit_torch(threads: int) -> None:
    torch.get_num_threads()  # a thread's first call applies torch's default, undoing any limit
    torch.set_num_threads(threads)
