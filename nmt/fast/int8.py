"""A frozen linear layer with int8 weights. It needs no torch, which takes a second to import."""

import numpy as np
from numpy import ndarray

from nmt.fast.scalars import f32, from_bits, i32, kernel, to_bits
from nmt.fast.tiles import COLUMNS, multiply_tile

_WEIGHT_LIMIT = f32(127)
# The widest layer sums 16,384 products, which then fits in 32 bits.
_INPUT_LIMIT = f32(1023)
# So many input rows stay in the cache while every panel of weights passes them.
_BLOCK_ROWS = 48


class Int8Product:
    """Each input row has its own scale, so a sentence's result is the same in any batch."""

    def __init__(self, weight: ndarray, bias: ndarray) -> None:
        self.width = len(weight)
        padding = 0, -self.width % COLUMNS
        whole, self.scales = _quantise(np.pad(weight, (padding, (0, 0))), _WEIGHT_LIMIT)
        pairs = whole.astype(np.int8).view(np.int16).reshape(-1, COLUMNS, whole.shape[1] // 2)
        self.panels = np.ascontiguousarray(pairs.swapaxes(1, 2))[..., None].view(np.int8)
        self.bias = np.pad(bias, padding)

    def __call__(self, inputs: ndarray) -> ndarray:
        outputs = _multiply(inputs, self.panels, self.scales, self.bias)
        return np.ascontiguousarray(outputs[:, : self.width])


@kernel
def _quantise(values: ndarray, limit: f32) -> tuple[ndarray, ndarray]:
    """Each row as whole numbers within `limit`, an even count of them, and its scale."""
    rows, size = values.shape
    whole, scales = np.zeros((rows, size + size % 2), np.int16), np.empty(rows, f32)
    for row in range(rows):
        peak = to_bits(f32(1e-20))  # positive floats sort as their bits do
        for unit in range(size):
            peak = max(peak, i32(to_bits(values[row, unit]) & 0x7FFFFFFF))
        scales[row] = from_bits(peak) / limit
        inverse = limit / from_bits(peak)
        for unit in range(size):
            whole[row, unit] = i32(np.rint(values[row, unit] * inverse))
    return whole, scales


@kernel
def _multiply(inputs: ndarray, panels: ndarray, scales: ndarray, bias: ndarray) -> ndarray:
    outputs = np.empty((len(inputs), len(bias)), f32)
    for first in range(0, len(inputs), _BLOCK_ROWS):
        whole, input_scales = _quantise(inputs[first : first + _BLOCK_ROWS], _INPUT_LIMIT)
        arrays = whole, input_scales, panels, scales, bias, outputs[first:]
        sixes, threes = len(whole) - len(whole) % 6, len(whole) - len(whole) % 3
        for panel in range(len(panels)):
            for row in range(0, sixes, 6):
                multiply_tile(6, arrays, row, panel)
            for row in range(sixes, threes, 3):
                multiply_tile(3, arrays, row, panel)
            for row in range(threes, len(whole)):
                multiply_tile(1, arrays, row, panel)
    return outputs
