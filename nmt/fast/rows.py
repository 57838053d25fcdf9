"""Operations on the rows of a matrix that torch does slowly on one core."""

from typing import Any

import numpy as np
import torch
from numpy import ndarray
from torch import Tensor

from nmt.fast.scalars import kernel, read


def as_array(tensor: Tensor) -> ndarray:
    """The same memory, as the kernels take it."""
    tensor = tensor.detach()
    return (tensor.view(torch.int16) if tensor.dtype == torch.bfloat16 else tensor).numpy()


def gather(values: Tensor, rows: ndarray) -> Tensor:
    return _Gather.apply(values, rows)


def dropout(values: Tensor, probability: float, rng: np.random.Generator) -> Tensor:
    """On a generator that is this thread's alone."""
    if probability == 0:
        return values
    draws = rng.bit_generator.random_raw(values.numel() // 4 + 1).view(np.uint16)
    kept = torch.from_numpy((draws[: values.numel()] >= int(probability * 2**16)).view(np.uint8))
    return values * kept.view_as(values).to(values.dtype).div_(1 - probability)


class _Gather(torch.autograd.Function):
    """The gradient is summed in fp32: in bf16, a common token's would be lost to rounding."""

    @staticmethod
    def forward(ctx: Any, values: Tensor, rows: ndarray) -> Tensor:
        ctx.rows, ctx.shape = np.ascontiguousarray(rows), values.shape
        return values.index_select(0, torch.from_numpy(ctx.rows))

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        totals = torch.zeros(ctx.shape)
        _add_rows(totals.numpy(), ctx.rows, as_array(gradient.contiguous()))
        return totals, None


@kernel
def _add_rows(totals: ndarray, rows: ndarray, values: ndarray) -> None:
    for index in range(len(rows)):
        row = rows[index]
        for unit in range(values.shape[1]):
            totals[row, unit] += read(values, index, unit)
