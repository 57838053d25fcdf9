"""Which tokens a hypothesis may write next: the guarantee behind numbers, URLs and terms."""

import numpy as np

from nmt.search.scorer import Prediction
from nmt.tokens import EOS, SLOTS

_SLOT_IDS = np.array(SLOTS)


def slots_in(tokens: np.ndarray) -> np.ndarray:
    """How often each slot occurs in each row of ids: [rows, slots]."""
    return (tokens[:, :, None] == _SLOT_IDS).sum(axis=1)


def allowed_next(
    prediction: Prediction, owed: np.ndarray | None, room: np.ndarray, first: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Tokens and their log-probabilities [rows, choices], -inf where a token is ruled out.

    `owed` [rows, slots] counts the slots still to be written, if the batch has any, and `room`
    the tokens left before the length limit. A hypothesis ends only once it has written something
    and owes nothing, and never uses up the room that its slots need.
    """
    debt = 0 if owed is None else owed.sum(axis=1)
    may_end = (debt == 0) & (not first)
    tokens = [np.full((len(room), 1), EOS), prediction.best_tokens]
    log_probs = [
        np.where(may_end, prediction.special[:, EOS], -np.inf)[:, None],
        np.where((room > debt)[:, None], prediction.best, -np.inf),
    ]
    if owed is not None:
        tokens.append(np.broadcast_to(_SLOT_IDS, owed.shape))
        log_probs.append(np.where(owed > 0, prediction.special[:, _SLOT_IDS], -np.inf))
    return np.concatenate(tokens, axis=1), np.concatenate(log_probs, axis=1)
