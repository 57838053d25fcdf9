"""Passes over logits [rows, vocabulary]: the loss for training, the best tokens for search."""

import numpy as np
from numpy import ndarray

from nmt.fast.scalars import ONE, ZERO, exp, f32, inline, kernel, largest, read, write
from nmt.tokens import PAD, SPECIAL_COUNT

_BLOCK = 256


@kernel
def cross_entropy(
    logits: ndarray,
    bias: ndarray,
    weights: ndarray,
    targets: ndarray,
    smoothing: f32,
    d_bias: ndarray,
) -> tuple[float, float]:
    """The summed loss with and without label smoothing. `logits` becomes the former's gradient.

    A column stands for `weights` of the vocabulary's tokens, and a target's for itself alone.
    """
    size = logits.shape[1]
    scores, odds = np.empty((1, size), f32), np.empty(size, f32)
    vocabulary = ZERO
    for token in range(size):
        vocabulary += weights[token]
    smoothed = plain = 0.0
    for row in range(len(logits)):
        target = targets[row]
        if target == PAD:
            for token in range(size):
                write(logits, row, token, ZERO)
            continue
        for token in range(size):
            scores[0, token] = read(logits, row, token) + bias[token]
        peak, mass, total = largest(scores, 0, 0, size), ZERO, ZERO
        for token in range(size):
            odds[token] = weights[token] * exp(scores[0, token] - peak)
            mass += odds[token]
            total += weights[token] * scores[0, token]
        normaliser = peak + np.log(mass)
        surprise = normaliser - scores[0, target]
        plain += surprise
        smoothed += (ONE - smoothing) * surprise + smoothing * (normaliser - total / vocabulary)
        odds[target] -= (ONE - smoothing) * mass
        for token in range(size):
            gradient = odds[token] / mass - weights[token] * (smoothing / vocabulary)
            write(logits, row, token, gradient)
            d_bias[token] += gradient
    return smoothed, plain


@inline
def _bounds(block: int, size: int) -> tuple[int, int]:
    start = SPECIAL_COUNT + block * _BLOCK
    return start, min(size, start + _BLOCK)


@kernel
def predict(logits: ndarray, special: ndarray, best: ndarray, best_tokens: ndarray) -> None:
    """Fill a `Prediction`, spoiling `logits`. Only a block with the top maximum is searched."""
    size = logits.shape[1]
    maxima = np.empty((size - SPECIAL_COUNT + _BLOCK - 1) // _BLOCK, f32)
    for row in range(len(logits)):
        peak = largest(logits, row, 0, SPECIAL_COUNT)
        for block in range(len(maxima)):
            start, stop = _bounds(block, size)
            maxima[block] = largest(logits, row, start, stop)
            peak = max(peak, maxima[block])
        mass = ZERO
        for token in range(size):
            mass += exp(logits[row, token] - peak)
        normaliser = peak + np.log(mass)
        for token in range(SPECIAL_COUNT):
            special[row, token] = logits[row, token] - normaliser
        for rank in range(best.shape[1]):
            block = 0
            for other in range(len(maxima)):
                block = other if maxima[other] > maxima[block] else block
            start, stop = _bounds(block, size)
            token = start
            while token < stop - 1 and logits[row, token] != maxima[block]:
                token += 1
            best[row, rank], best_tokens[row, rank] = maxima[block] - normaliser, token
            logits[row, token] = -np.inf
            maxima[block] = largest(logits, row, start, stop)


@kernel
def layer_norm(values: ndarray, gain: ndarray, bias: ndarray, epsilon: f32) -> None:
    """In place, on the features from which the logits are made."""
    rows, size = values.shape
    for row in range(rows):
        mean = variance = ZERO
        for unit in range(size):
            mean += values[row, unit] / f32(size)
        for unit in range(size):
            variance += (values[row, unit] - mean) * (values[row, unit] - mean) / f32(size)
        scale = ONE / np.sqrt(variance + epsilon)
        for unit in range(size):
            values[row, unit] = (values[row, unit] - mean) * scale * gain[unit] + bias[unit]
