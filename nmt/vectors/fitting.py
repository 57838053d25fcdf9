"""Pretrained rows, made to suit an embedding table of another width."""

from collections.abc import Sequence

import numpy as np

from nmt.vectors.space import principal_components, unit_rows

# 0 keeps each axis's spread, and 1 makes all equal. A few axes, of frequency mostly, are far
# wider than the rest, and would make all rare units look alike.
WHITENING = 0.5
# Shares of a row's squared length. Units of one form share a direction, so that `The` is to
# `the` as `He` is to `he`. The random share parts those that got one vector, as 蜜蜂 and 蜂蜜 do.
FORM_SHARE = 0.1
RANDOM_SHARE = 0.1
# A row of the random start has length 1.
ROW_LENGTH = 2.0


def fit_to_width(rows: np.ndarray, texts: Sequence[str], width: int, seed: int) -> np.ndarray:
    """[units, any width] to [units, width]. `texts` are the units, with their leading spaces."""
    rng = np.random.default_rng(seed)
    components = principal_components(rows, width)
    components /= components.std(axis=0) ** WHITENING
    # A rotation gives every coordinate the same spread, which dropout and Adam assume.
    rotation = np.linalg.qr(rng.standard_normal((width, components.shape[1])))[0].T
    forms = np.array(list(map(_form, texts)), float)
    form_directions = unit_rows(rng.standard_normal((forms.shape[1], width)))
    table = (
        (1 - FORM_SHARE - RANDOM_SHARE) ** 0.5 * unit_rows(components @ rotation)
        + FORM_SHARE**0.5 * (forms - forms.mean(axis=0)) @ form_directions
        + RANDOM_SHARE**0.5 * unit_rows(rng.standard_normal((len(rows), width)))
    )
    return (ROW_LENGTH * unit_rows(table)).astype(np.float32)


def _form(text: str) -> tuple[bool, ...]:
    """Whether the unit starts a word, has a capital, and is a single character."""
    return text.startswith(" "), text != text.lower(), len(text.strip()) == 1
