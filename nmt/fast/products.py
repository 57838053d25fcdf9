"""Frozen linear layers for search: fp32 arrays in and out, whatever they multiply in."""

from collections.abc import Callable
from functools import cache

import numpy as np
import torch
from numpy import ndarray
from torch import Tensor

from nmt.fast.scalars import f32, from_bits, i32, kernel, to_bits
from nmt.model.hardware import rounded_up

Product = Callable[[ndarray], ndarray]

_SHIFT = 128  # oneDNN is fast only with unsigned inputs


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
        shifted, scales = _quantise(weight.contiguous().numpy(), f32(limit), len(weight))
        quantised = torch.from_numpy((shifted ^ _SHIFT).view(np.int8))
        packed = torch.ops.onednn.qlinear_prepack(quantised, None)
        unshift = -_SHIFT * quantised.sum(dim=1).float()
        ones, zeros = torch.ones(1), torch.zeros(1, dtype=torch.long)
        self.arguments = 1.0, 0, packed, ones, zeros, unshift, 1.0, 0, torch.float32, "none", [], ""
        self.scales, self.bias = scales, bias.numpy()

    def __call__(self, inputs: ndarray) -> ndarray:
        shifted, scales = _quantise(inputs, f32(127), rounded_up(len(inputs)))
        sums = _multiply_bytes(torch.from_numpy(shifted), *self.arguments).numpy()[: len(inputs)]
        _rescale(sums, scales, self.scales, self.bias)
        return sums


def _multiply_bytes(*arguments: object) -> Tensor:
    return torch.ops.onednn.qlinear_pointwise.default(*arguments)


@cache
def _weight_limit() -> int:
    """Without VNNI instructions, oneDNN's 16-bit sums overflow unless weights stay within 63."""
    ones = torch.ones(64, 64)
    sums = _Int8Product(ones, torch.zeros(64), 127)(ones.numpy())
    return 127 if np.allclose(sums, 64) else 63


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
def _rescale(sums: ndarray, row_scales: ndarray, column_scales: ndarray, bias: ndarray) -> None:
    for row in range(len(sums)):
        scale = row_scales[row]
        for unit in range(sums.shape[1]):
            sums[row, unit] = sums[row, unit] * scale * column_scales[unit] + bias[unit]
