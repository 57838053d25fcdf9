"""The processes that `torchrun` starts, which share each batch. Usually there is just one."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

import torch
from torch import Tensor, distributed

from nmt.errors import UserError

Value = TypeVar("Value")


class Team(NamedTuple):
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        """Only the leader validates, prints and writes files."""
        return self.rank == 0

    def from_leader(self, value: Value) -> Value:
        box = [value]
        if self.size > 1:
            distributed.broadcast_object_list(box, device=torch.device("cpu"))
        return box[0]

    def done_by_leader(self, work: Callable[[], Value]) -> Value:
        """Its result, or the user's mistake that it found, reaches every process."""
        outcome: Any = None
        try:
            outcome = work() if self.leads else None
        except UserError as error:
            outcome = error
        if isinstance(outcome := self.from_leader(outcome), UserError):
            raise outcome
        return outcome

    def add_up(self, tensors: Sequence[Tensor]) -> None:
        """Replace each tensor by its sum over the processes.

        This is DistributedDataParallel's exchange in one message. Its wrapper hooks `backward()`,
        which neither the CPU's worker threads nor a replayed CUDA graph call.
        """
        if self.size > 1:
            flat = torch.cat([tensor.flatten() for tensor in tensors])
            distributed.all_reduce(flat)
            for tensor, total in zip(
                tensors, flat.split([x.numel() for x in tensors]), strict=True
            ):
                tensor.copy_(total.view_as(tensor))


@contextmanager
def join_team(device: torch.device) -> Iterator[Team]:
    if device.type == "cuda":
        torch.cuda.set_device(device)
    if "TORCHELASTIC_RUN_ID" not in os.environ:
        yield Team()
        return
    use_nccl = device.type == "cuda" and distributed.is_nccl_available()
    distributed.init_process_group("cpu:gloo,cuda:nccl" if use_nccl else "gloo")
    try:
        yield Team(distributed.get_rank(), distributed.get_world_size())
        distributed.barrier()  # or a process may exit while its last message is still in use
    finally:
        distributed.destroy_process_group()
