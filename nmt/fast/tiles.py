"""One tile of an integer matrix product, held in vector registers.

LLVM does not find this form in a plain loop, which takes twice as long or more. The operations
are generic ones, so the tile is right on any processor.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

# Six rows of so many 32-bit sums fill AVX2's registers.
COLUMNS = 16

_INT8, _INT16, _INT32, _FLOAT = *map(ir.IntType, (8, 16, 32)), ir.FloatType()


def _tile(typing: Any, rows: Any, arrays: Any, row: Any, panel: Any) -> Any:
    """Fills so many `rows` of the outputs, from `row` on, in the columns of one panel.

    `rows` is a constant. `arrays` are all contiguous:

    - the inputs, int16 [rows, 2 * pairs], and their scales [rows];
    - the weights, int8 [panels, pairs, COLUMNS, 2], since x86 multiplies two neighbours and adds
      them in one instruction;
    - the weights' scales and the bias, [panels * COLUMNS];
    - the outputs, [rows, panels * COLUMNS].
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        inputs, input_scales, weights, weight_scales, bias, outputs = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(arrays, cgutils.unpack_tuple(builder, arguments[1]), strict=True)
        )
        first, panel = arguments[2:]
        panels, pairs, *_ = cgutils.unpack_tuple(builder, weights.shape)
        vectors = _Vectors(builder)
        sums = {
            builder.add(first, first.type(at)): vectors.zeros() for at in range(rows.literal_value)
        }

        with cgutils.for_range(builder, pairs) as loop:
            right = vectors.load(weights, _INT8, 2 * COLUMNS, panel, pairs, loop.index)
            for row, total in sums.items():
                left = vectors.repeat(vectors.load(inputs, _INT32, 1, row, pairs, loop.index))
                products = vectors.pair_products(left, right)
                builder.store(builder.add(builder.load(total), products), total)

        scales, offsets = (vectors.load(x, _FLOAT, COLUMNS, panel) for x in (weight_scales, bias))
        for row, total in sums.items():
            scale = vectors.repeat(vectors.load(input_scales, _FLOAT, 1, row))
            values = builder.fmul(builder.sitofp(builder.load(total), scales.type), scale)
            place = vectors.address(outputs, _FLOAT, COLUMNS, row, panels, panel)
            builder.store(builder.fadd(builder.fmul(values, scales), offsets), place, align=4)

    return types.void(rows, arrays, types.intp, types.intp), emit


multiply_tile: Any = intrinsic(prefer_literal=True)(_tile)


class _Vectors:
    """The few vector operations that the tile needs."""

    def __init__(self, builder: Any) -> None:
        self.builder = builder

    def zeros(self) -> Any:
        return cgutils.alloca_once_value(self.builder, ir.VectorType(_INT32, COLUMNS)(None))

    def address(self, array: Any, kind: Any, count: int, index: Any, *inner: Any) -> Any:
        """Of a vector in a list of them, or in a table if `inner` has its width and a column."""
        if inner:
            index = self.builder.add(self.builder.mul(index, inner[0]), inner[1])
        start = self.builder.bitcast(array.data, ir.VectorType(kind, count).as_pointer())
        return self.builder.gep(start, [index])

    def load(self, *place: Any) -> Any:
        return self.builder.load(self.address(*place), align=1)

    def repeat(self, single: Any) -> Any:
        return self._lanes(single, [0] * COLUMNS)

    def pair_products(self, left: Any, right: Any) -> Any:
        """Each lane of `left` is two int16, and `right` has two int8 for it: their dot product."""
        builder, wide = self.builder, ir.VectorType(_INT32, 2 * COLUMNS)
        left = builder.bitcast(left, ir.VectorType(_INT16, 2 * COLUMNS))
        products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
        return builder.add(*(self._lanes(products, [*range(at, 2 * COLUMNS, 2)]) for at in (0, 1)))

    def _lanes(self, vector: Any, lanes: list[int]) -> Any:
        return self.builder.shuffle_vector(vector, vector, ir.VectorType(_INT32, len(lanes))(lanes))
