"""The work between the matrix products of a time step, forwards and backwards.

torch would take a dozen calls for each of these. Arrays are [rows, width], and `d_x` is the
loss's gradient with respect to `x`. The backward kernels recompute what is cheap to.
"""

import numpy as np
from numpy import ndarray

from nmt.fast.scalars import ONE, ZERO, exp, f32, inline, kernel, read, sigmoid, tanh, write


@inline
def _gates(
    from_input: ndarray, from_hidden: ndarray, bias: ndarray, row: int, unit: int, size: int
) -> tuple[f32, f32, f32, f32]:
    """torch's GRU: reset, update, candidate, and the state's share of the candidate."""
    z, n = size + unit, 2 * size + unit
    reset = sigmoid(read(from_input, row, unit) + read(from_hidden, row, unit) + bias[unit])
    update = sigmoid(read(from_input, row, z) + read(from_hidden, row, z) + bias[z])
    recalled = read(from_hidden, row, n) + bias[n]
    return reset, update, tanh(read(from_input, row, n) + reset * recalled), recalled


@kernel
def gru_forward(
    from_input: ndarray, from_hidden: ndarray, bias: ndarray, previous: ndarray, state: ndarray
) -> None:
    rows, size = state.shape
    for row in range(rows):
        for unit in range(size):
            _, update, candidate, _ = _gates(from_input, from_hidden, bias, row, unit, size)
            write(state, row, unit, candidate + update * (read(previous, row, unit) - candidate))


@kernel
def gru_backward(
    from_input: ndarray,
    from_hidden: ndarray,
    bias: ndarray,
    previous: ndarray,
    d_state: ndarray,
    d_from_input: ndarray,
    d_from_hidden: ndarray,
    d_previous: ndarray,
) -> None:
    """Sets `d_from_input` and `d_from_hidden`, and adds to `d_previous`."""
    rows, size = d_state.shape
    # One loop over so many arrays would not be vectorised, so results pass through `local`.
    local = np.empty((5, size), f32)
    for row in range(rows):
        for unit in range(size):
            reset, update, candidate, recalled = _gates(
                from_input, from_hidden, bias, row, unit, size
            )
            local[0, unit], local[1, unit] = reset, update
            local[2, unit], local[3, unit] = candidate, recalled
        for unit in range(size):
            reset, update, candidate = local[0, unit], local[1, unit], local[2, unit]
            d_kept = read(d_state, row, unit) * update
            d_new = read(d_state, row, unit) * (ONE - update) * (ONE - candidate * candidate)
            local[0, unit] = d_new * local[3, unit] * reset * (ONE - reset)
            local[1, unit] = d_kept * (read(previous, row, unit) - candidate) * (ONE - update)
            local[2, unit], local[3, unit], local[4, unit] = d_new, d_new * reset, d_kept
        for gate in range(3):
            for unit in range(size):
                write(d_from_input, row, gate * size + unit, local[gate, unit])
            for unit in range(size):
                write(d_from_hidden, row, gate * size + unit, local[gate + gate // 2, unit])
        for unit in range(size):
            write(d_previous, row, unit, read(d_previous, row, unit) + local[4, unit])


@kernel
def attend_forward(
    queries: ndarray,
    sentences: ndarray,
    lengths: ndarray,
    offsets: ndarray,
    keys: ndarray,
    annotations: ndarray,
    energy: ndarray,
    alignment: ndarray,
    context: ndarray,
) -> None:
    """Each row attends to its sentence in the packed `keys` and `annotations`, in place."""
    total = np.empty(context.shape[1], f32)
    for row in range(len(queries)):
        sentence = sentences[row]
        length = lengths[sentence]
        peak = f32(-np.inf)
        for position in range(length):
            at, score = offsets[position] + sentence, ZERO
            for unit in range(len(energy)):
                score += energy[unit] * tanh(read(queries, row, unit) + read(keys, at, unit))
            alignment[row, position], peak = score, max(peak, score)
        mass = ZERO
        for position in range(length):
            alignment[row, position] = exp(alignment[row, position] - peak)
            mass += alignment[row, position]
        total.fill(ZERO)
        for position in range(length):
            at, weight = offsets[position] + sentence, alignment[row, position] / mass
            alignment[row, position] = weight
            for unit in range(len(total)):
                total[unit] += weight * read(annotations, at, unit)
        for unit in range(len(total)):
            write(context, row, unit, total[unit])


@kernel
def attend_backward(
    queries: ndarray,
    sentences: ndarray,
    lengths: ndarray,
    offsets: ndarray,
    keys: ndarray,
    annotations: ndarray,
    energy: ndarray,
    alignment: ndarray,
    d_context: ndarray,
    d_queries: ndarray,
    d_keys: ndarray,
    d_annotations: ndarray,
    d_energy: ndarray,
) -> None:
    """Sets `d_queries`, and adds to the three gradients after it, which are fp32."""
    d_alignment = np.empty(alignment.shape[1], f32)
    d_query = np.empty(len(energy), f32)
    for row in range(len(queries)):
        sentence = sentences[row]
        expected = ZERO
        for position in range(lengths[sentence]):
            at, weight, d_weight = offsets[position] + sentence, alignment[row, position], ZERO
            for unit in range(d_context.shape[1]):
                d_weight += read(d_context, row, unit) * read(annotations, at, unit)
                d_annotations[at, unit] += weight * read(d_context, row, unit)
            d_alignment[position] = d_weight
            expected += weight * d_weight
        d_query.fill(ZERO)
        for position in range(lengths[sentence]):
            at = offsets[position] + sentence
            d_score = alignment[row, position] * (d_alignment[position] - expected)
            for unit in range(len(energy)):
                squashed = tanh(read(queries, row, unit) + read(keys, at, unit))
                d_sum = d_score * energy[unit] * (ONE - squashed * squashed)
                d_energy[unit] += d_score * squashed
                d_keys[at, unit] += d_sum
                d_query[unit] += d_sum
        for unit in range(len(energy)):
            write(d_queries, row, unit, d_query[unit])
