"""Gradients on a GPU. A step is hundreds of tiny kernels, so it is recorded as a graph."""

from collections.abc import Sequence

import torch
from torch import Tensor

from nmt.model.hardware import rounded_up
from nmt.tokens import PAD
from nmt.training.gradients import Computed, PlainGradients, Seed, seed_torch

_MAX_GRAPHS = 500

Shape = tuple[tuple[int, int], ...]


class CudaGradients:
    """Pads batches to a few shapes. A shape runs plainly once, and is then recorded to replay."""

    def __init__(self, plain: PlainGradients) -> None:
        self.plain, self.device = plain, plain.model.device
        self.losses = torch.zeros(2, device=self.device)
        self.gradients: list[Tensor] = [torch.zeros_like(x) for x in plain.model.parameters()]
        self.stream = torch.cuda.Stream(self.device)
        self.inputs: dict[Shape, list[Tensor]] = {}
        self.graphs: dict[Shape, torch.cuda.CUDAGraph] = {}
        self.pool = torch.cuda.graph_pool_handle()

    def __call__(self, batch: Sequence[Tensor], seed: Seed) -> Computed:
        shape = padded_shape(batch)
        is_new = shape not in self.inputs
        if is_new:
            self.inputs[shape] = blank_batch(shape, self.device)
        inputs = self.inputs[shape]
        fill(inputs, batch)
        if not is_new and shape not in self.graphs and len(self.graphs) < _MAX_GRAPHS:
            self.graphs[shape] = self._record(inputs)
        seed_torch(seed, self.device)
        if shape in self.graphs:
            self.graphs[shape].replay()
        else:  # on the recording stream, which also warms it up for this shape
            self.stream.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(self.stream):
                self._compute(inputs)
            torch.cuda.current_stream().wait_stream(self.stream)
        return self.losses, self.gradients

    def _record(self, inputs: Sequence[Tensor]) -> torch.cuda.CUDAGraph:
        graph = torch.cuda.CUDAGraph()
        # The loader's thread pins memory meanwhile, which the strictest mode would forbid.
        with torch.cuda.graph(graph, self.pool, self.stream, capture_error_mode="thread_local"):
            self._compute(inputs)
        return graph

    def _compute(self, inputs: Sequence[Tensor]) -> None:
        """The results are copied out, so that all graphs can share one pool of memory."""
        losses, gradients = self.plain.compute(inputs)
        torch._foreach_copy_([self.losses, *self.gradients], [losses, *gradients])


def padded_shape(batch: Sequence[Tensor]) -> Shape:
    return tuple((rounded_up(ids.size(0)), rounded_up(ids.size(1))) for ids in batch)


def blank_batch(shape: Shape, device: torch.device) -> list[Tensor]:
    return [torch.full(size, PAD, device=device) for size in shape]


def fill(padded: Sequence[Tensor], batch: Sequence[Tensor]) -> None:
    for place, ids in zip(padded, batch, strict=True):
        place.fill_(PAD)[: ids.size(0), : ids.size(1)] = ids.to(place.device, non_blocking=True)
