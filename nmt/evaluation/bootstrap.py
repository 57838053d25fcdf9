"""How far a score depends on which sentences are in the test set (Koehn 2004)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from nmt.evaluation.metrics import Statistics

# As in sacrebleu, whose intervals and p-values these therefore equal.
RESAMPLES = 1000
SEED = 12345
_TAIL = RESAMPLES // 40

_SIGNIFICANT = 0.05
# Resamples of fewer lines are so alike that any difference looks certain.
_FEWEST_LINES = 10


@dataclass(frozen=True)
class Estimate:
    score: float
    resampled: np.ndarray  # the score on each resample

    @property
    def interval(self) -> list[float]:
        """The middle 95% of the resampled scores."""
        return np.sort(self.resampled)[[_TAIL, -_TAIL - 1]].tolist()

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.score - other.score, self.resampled - other.resampled)

    @property
    def p_value(self) -> float:
        """Of a difference. sacrebleu leaves out ties, and so gives equal systems p = 0.001."""
        sizes = np.abs(self.resampled)
        return (int(np.sum(sizes - sizes.mean() >= abs(self.score))) + 1) / (RESAMPLES + 1)


def estimate(measured: Sequence[Statistics]) -> list[Estimate]:
    """All on the same resamples, which is what makes a test of two of them paired."""
    rows = np.hstack([each.rows for each in measured]).astype(float)
    random, lines = np.random.default_rng(SEED), len(rows)
    draws = (np.bincount(random.integers(lines, size=lines), None, lines) for _ in range(RESAMPLES))
    # einsum, because BLAS would wake a thread on every core for each of these small products.
    sums = np.array([np.einsum("l,lc->c", times.astype(float), rows) for times in draws])
    ends = np.cumsum([each.rows.shape[1] for each in measured])
    return [
        Estimate(each.overall.score, each.scores(own))
        for each, own in zip(measured, np.hsplit(sums, ends[:-1]), strict=True)
    ]


def judge(baseline: str, system: str, gain: Estimate, lines: int, differing: int) -> dict[str, Any]:
    """The outcome, and the verdict in words, for `system`'s gain in BLEU over `baseline`."""
    low, high = gain.interval
    ahead, behind = (system, baseline) if gain.score > 0 else (baseline, system)
    margin = f"{abs(gain.score):.2f} BLEU"
    if not differing:
        outcome = "identical"
        verdict = f"{baseline} and {system} are identical: every translation is the same."
    elif lines < _FEWEST_LINES:
        outcome = "unclear"
        verdict = f"There are too few sentences to tell {baseline} and {system} apart."
    elif gain.p_value >= _SIGNIFICANT:
        outcome = "unclear"
        verdict = f"No clear difference between {baseline} and {system}: {margin} may be chance."
    elif low <= 0 <= high:
        # sacrebleu's test is close to one-sided, and alone would pass one chance gap in ten.
        outcome = "unclear"
        verdict = f"{ahead} is ahead of {behind} by {margin}, but the evidence is borderline."
    else:
        outcome = "better" if gain.score > 0 else "worse"
        verdict = f"{ahead} is significantly better than {behind}, by {margin}."
    return {"outcome": outcome, "verdict": verdict}
