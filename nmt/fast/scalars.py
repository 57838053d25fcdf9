"""Arithmetic for the kernels, written so that LLVM can vectorise loops over it.

numba has no bf16 type, so such arrays arrive as int16. `read` and `write` hide the difference:
all arithmetic is fp32, whatever the storage.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import intrinsic, overload

# Everything but the assumption that no value is NaN or infinite: a diverged run must show.
_FASTMATH = {"reassoc", "contract", "arcp", "nsz"}
kernel: Callable[[Callable[..., Any]], Callable[..., Any]]
kernel = njit(nogil=True, cache=True, fastmath=_FASTMATH, error_model="numpy")
inline = njit(inline="never", forceinline=True, fastmath=_FASTMATH, error_model="numpy")

f32 = np.float32
i32 = np.int32
ZERO, ONE, TWO = f32(0), f32(1), f32(2)


def _reinterpret(source: Any, target: Any) -> Any:
    def typer(context: Any, value: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.bitcast(arguments[0], context.get_value_type(target))

        return target(source), emit

    return intrinsic(typer)


from_bits = _reinterpret(types.int32, types.float32)
to_bits = _reinterpret(types.float32, types.int32)


def read(array: np.ndarray, row: int, column: int) -> np.float32:
    raise TypeError("only kernels can call this")


def write(array: np.ndarray, row: int, column: int, value: np.float32) -> None:
    raise TypeError("only kernels can call this")


@overload(read, strict=False, jit_options={"forceinline": True})
def _read(array: Any, row: Any, column: Any) -> Any:
    if array.dtype == types.int16:
        return lambda array, row, column: from_bits(i32(array[row, column] << 16))
    return lambda array, row, column: array[row, column]


@overload(write, strict=False, jit_options={"forceinline": True})
def _write(array: Any, row: Any, column: Any, value: Any) -> Any:
    def as_bf16(array: Any, row: Any, column: Any, value: Any) -> None:
        array[row, column] = i32(to_bits(value) + 0x8000) >> 16

    def as_fp32(array: Any, row: Any, column: Any, value: Any) -> None:
        array[row, column] = value

    return as_bf16 if array.dtype == types.int16 else as_fp32


@inline
def exp(x: np.float32) -> np.float32:
    """e ** x to about six digits, as 2 ** whole * e ** rest with a Taylor series for the rest."""
    x = f32(-80) if x < f32(-80) else x
    x = f32(80) if x > f32(80) else x
    whole = np.rint(x * f32(1.4426950409))
    rest = x - whole * f32(0.6931471806)
    tail = f32(1 / 6) + rest * (f32(1 / 24) + rest * (f32(1 / 120) + rest * f32(1 / 720)))
    series = ONE + rest * (ONE + rest * (f32(0.5) + rest * tail))
    return series * from_bits(i32((i32(whole) + 127) << 23))


@inline
def sigmoid(x: np.float32) -> np.float32:
    return ONE / (ONE + exp(-x))


@inline
def tanh(x: np.float32) -> np.float32:
    return TWO * sigmoid(TWO * x) - ONE


@inline
def ordered(x: np.float32) -> np.int32:
    """An integer that sorts as `x` does: LLVM vectorises a maximum of integers, not of floats."""
    bits = to_bits(x)
    return i32(bits ^ ((bits >> 31) & 0x7FFFFFFF))


@inline
def largest(array: np.ndarray, row: int, start: int, stop: int) -> np.float32:
    best = i32(-(2**31))
    for column in range(np.uint64(start), np.uint64(stop)):
        best = max(best, ordered(read(array, row, column)))
    return from_bits(ordered(from_bits(best)))
