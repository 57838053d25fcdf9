"""Frozen linear layers for search: fp32 arrays in and out, whatever they multiply in."""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np
import torch
from numpy import ndarray
from torch import Tensor

from nmt.fast.scalars import f32, from_bits, i32, kernel, to_bits
from nmt.model.hardware import rounded_up

Product = Callable[[ndarray], ndarray]

_SHIFT = 128  # oneDNN is fast only with unsigned inputs
# So many multiplications take a plain loop as long as it takes to call oneDNN.
_SMALL_PRODUCT = 2_100_000


def make_product(weight: Tensor, bias: Tensor | None, precision: str) -> Product:
    bias = torch.zeros(len(weight)) if bias is None else bias
    if precision == "int8":
        return _Int8Product(weight, bias, _weight_limit())
    dtype = torch.bfloat16 if precision == "bf16" else torch.float32
    transposed, offset = weight.t().to(dtype), bias.to(dtype)

    def product(inputs: ndarray) -> ndarray:
        rows = torch.from_numpy(inputs).to(dtype)
        if precision == "bf16":
            rows = torch.nn.functional.pad(rows, (0, 0, 0, rounded_up(len(rows)) - len(rows)))
        return torch.addmm(offset, rows, transposed)[: len(inputs)].float().numpy()

    return product


class _Int8Product:
    """Each input row has its own scale, so a sentence's result is the same in any batch."""

    def __init__(self, weight: Tensor, bias: Tensor, limit: int) -> None:
        shifted, self.scales = _quantise(weight.contiguous().numpy(), f32(limit), len(weight))
        self.weight, self.bias = (shifted ^ _SHIFT).view(np.int8), bias.numpy()

    def __call__(self, inputs: ndarray) -> ndarray:
        rows = len(inputs)
        shifted, scales = _quantise(
            inputs, f32(127), rounded_up(rows if rows <= 8 else rows + -rows % 16)
        )
        if rows * self.weight.size <= _SMALL_PRODUCT:
            sums = _multiply(shifted[:rows], self.weight)
        else:
            multiply = torch.ops.onednn.qlinear_pointwise.default
            sums = multiply(torch.from_numpy(shifted), *self._packed).numpy()[:rows]
        _rescale(sums, scales, self.scales, self.bias)
        return sums

    @cached_property
    def _packed(self) -> tuple[object, ...]:
        """oneDNN's other arguments, chosen so that it gives the bare sums as `_multiply` does."""
        packed = torch.ops.onednn.qlinear_prepack(torch.from_numpy(self.weight), None)
        unshift = torch.from_numpy(-_SHIFT * self.weight.sum(axis=1, dtype=f32))
        one, zero = torch.ones(1), torch.zeros(1, dtype=torch.long)
        return 1.0, 0, packed, one, zero, unshift, 1.0, 0, torch.float32, "none", [], ""


@cache
def _weight_limit() -> int:
    """Without VNNI instructions, oneDNN's 16-bit sums overflow unless weights stay within 63."""
    ones = torch.ones(160, 160)
    sums = _Int8Product(ones, torch.zeros(160), 127)(ones.numpy())
    return 127 if np.allclose(sums, 160) else 63


@kernel
def _quantise(values: ndarray, limit: f32, rows: int) -> tuple[ndarray, ndarray]:
    """Each row scaled to within `limit` and shifted to be unsigned, in an array of `rows` rows."""
    size = values.shape[1]
    shifted, scales = np.empty((rows, size), np.uint8), np.empty(len(values), f32)
    for row in range(len(values)):
        peak = to_bits(f32(1e-20))  # positive floats sort as their bits do
        for unit in range(size):
            peak = max(peak, i32(to_bits(values[row, unit]) & 0x7FFFFFFF))
        scales[row] = from_bits(peak) / limit
        inverse = limit / from_bits(peak)
        for unit in range(size):
            shifted[row, unit] = i32(np.rint(values[row, unit] * inverse) + f32(_SHIFT))
    return shifted, scales


@kernel
def _multiply(shifted: ndarray, weight: ndarray) -> ndarray:
    sums = np.empty((len(shifted), len(weight)), f32)
    values = np.empty(shifted.shape[1], np.int16)
    for row in range(len(shifted)):
        for unit in range(len(values)):
            values[unit] = i32(shifted[row, unit]) - _SHIFT
        for column in range(len(weight)):
            total = i32(0)
            for unit in range(len(values)):
                total = i32(total + i32(values[unit]) * i32(weight[column, unit]))
            sums[row, column] = total
    return sums


@kernel
def _rescale(sums: ndarray, row_scales: ndarray, column_scales: ndarray, bias: ndarray) -> None:
    for row in range(len(sums)):
        scale = row_scales[row]
        for unit in range(sums.shape[1]):
            sums[row, unit] = sums[row, unit] * scale * column_scales[unit] + bias[unit]
