"""Batched beam search. With a beam of one it is greedy search, or else sampling.

The live hypotheses of all sentences are the rows of one flat list, grouped by sentence, so a
sentence that is finished or sure of itself costs less.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nmt.search import sampling
from nmt.search.constraints import allowed_next, slots_in
from nmt.search.scorer import Scorer
from nmt.tokens import BOS, EOS, PAD


@dataclass(frozen=True)
class SearchSettings:
    beam: int = 5
    nbest: int = 1
    # A finished hypothesis scores its log-probability / length ** length_penalty.
    length_penalty: float = 1.0
    # Whether to drop hypotheses that fall far behind their sentence's best.
    prune: bool = False
    # While it competes for the beam, a hypothesis is charged this for each slot that it owes.
    slot_charge: float = 2.0
    # With a seed, each token is drawn at random from the likeliest few.
    sample_seed: int | None = None

    def __post_init__(self) -> None:
        if self.sample_seed is not None and self.beam != 1:
            raise ValueError("sampling takes a beam of 1")


class Hypothesis(NamedTuple):
    tokens: list[int]  # without the end token
    score: float
    cut_off: bool  # ended by the length limit, not by the model
    forced: bool  # the model would have ended it with a slot still unwritten


def length_limits(source: np.ndarray) -> np.ndarray:
    return 2 * (source != PAD).sum(axis=1) + 10


def _margins(source: np.ndarray) -> np.ndarray:
    """How far is far, in log-probability. Chosen on dev data: a long sentence needs more room."""
    return np.minimum(1.1 + 0.016 * (source != PAD).sum(axis=1), 2)


def beam_search(
    scorer: Scorer, source: np.ndarray, settings: SearchSettings, limits: np.ndarray | None = None
) -> list[list[Hypothesis]]:
    """The `nbest` translations of each padded source sentence, best first."""
    limits = length_limits(source) if limits is None else limits
    margins = _margins(source) if settings.prune else np.full(len(source), np.inf)
    finished = _Finished(len(source), settings.nbest)
    longest_penalty = (limits + 1.0) ** settings.length_penalty
    count, luck = settings.beam, None
    if settings.sample_seed is not None:
        count = sampling.CHOICES
        luck = sampling.random_numbers(settings.sample_seed, source, limits.max() + 1)

    state = scorer.start(source)
    sentence = np.arange(len(source))
    history = np.full((len(source), 1), BOS)
    log_prob = np.zeros(len(source))
    forced = np.zeros(len(source), dtype=bool)
    slots = slots_in(source)
    owed = slots if slots.any() else None

    while len(sentence):
        length = history.shape[1]  # counting the token that is about to be written
        prediction, state = scorer.step(history[:, -1], state, count)
        room = limits[sentence] - (length - 1)
        tokens, gains = allowed_next(prediction, owed, room, first=length == 1)
        totals = priorities = log_prob[:, None] + gains
        if owed is not None:
            debt = owed.sum(axis=1)
            forced = forced | (debt > 0) & (prediction.special[:, EOS] > gains.max(axis=1))
            priorities = totals - settings.slot_charge * debt[:, None]
            priorities[:, -owed.shape[1] :] += settings.slot_charge

        parent, choice = _best_of_each_sentence(priorities, sentence, settings.beam, margins)
        if luck is not None:
            choice = sampling.draw(gains, luck[sentence, length - 1])
        sentence, token, log_prob = sentence[parent], tokens[parent, choice], totals[parent, choice]

        score = log_prob / length**settings.length_penalty
        ends = token == EOS
        for row in np.flatnonzero(ends & (score > finished.bar[sentence])).tolist():
            at = parent[row]
            hypothesis = Hypothesis(
                history[at, 1:].tolist(),
                float(score[row]),
                bool(room[at] == 0),
                bool(forced[at]),
            )
            finished.add(sentence[row], hypothesis)

        # Log-probability only falls, so the best case is to reach the limit at no further cost.
        best_case = log_prob / longest_penalty[sentence]
        likely_case = (log_prob + margins[sentence]) / (length + 1) ** settings.length_penalty
        live = ~ends & (np.minimum(best_case, likely_case) > finished.bar[sentence])

        parent, sentence, token, log_prob = (x[live] for x in (parent, sentence, token, log_prob))
        history = np.concatenate([history[parent], token[:, None]], axis=1)
        state, forced = state.select(parent), forced[parent]
        if owed is not None:
            owed = owed[parent] - slots_in(token[:, None])
    return finished.hypotheses


def _best_of_each_sentence(
    priorities: np.ndarray, sentence: np.ndarray, beam: int, margins: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Rows and columns of each sentence's best `beam` continuations within the margin."""
    if beam == 1:
        return np.arange(len(sentence)), priorities.argmax(axis=1)
    best = np.full(len(margins), -np.inf)
    np.maximum.at(best, sentence, priorities.max(axis=1))
    rows, columns = np.nonzero(priorities > (best - margins)[sentence, None])
    owner = sentence[rows]
    order = np.lexsort((-priorities[rows, columns], owner))
    rank = np.arange(len(owner)) - np.searchsorted(owner, owner)
    kept = order[rank < beam]
    return rows[kept], columns[kept]


class _Finished:
    """Each sentence's best finished hypotheses, and the score it takes to join them."""

    def __init__(self, sentences: int, nbest: int) -> None:
        self.hypotheses: list[list[Hypothesis]] = [[] for _ in range(sentences)]
        self.bar = np.full(sentences, -np.inf)
        self.nbest = nbest

    def add(self, sentence: int, hypothesis: Hypothesis) -> None:
        kept = self.hypotheses[sentence]
        kept.append(hypothesis)
        kept.sort(key=lambda each: -each.score)
        del kept[self.nbest :]
        if len(kept) == self.nbest:
            self.bar[sentence] = kept[-1].score
