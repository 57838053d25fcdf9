"""All that search knows of a model."""

from typing import Any, NamedTuple, Protocol

import numpy as np


class Prediction(NamedTuple):
    """Log-probabilities of the next token, a row for each hypothesis."""

    special: np.ndarray  # [rows, SPECIAL_COUNT], by id
    best: np.ndarray  # [rows, count], of the likeliest other tokens
    best_tokens: np.ndarray  # [rows, count]


class Scorer(Protocol):
    def start(self, source: np.ndarray) -> Any:
        """A state with one row for each padded sentence. `state.select(rows)` reorders it."""

    def step(self, tokens: np.ndarray, state: Any, count: int) -> tuple[Prediction, Any]:
        """Read one token a row, and predict the next."""
