"""Ids in, ids out: runs a model or an ensemble over any number of sentences, in batches."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np

from nmt.extras import hidden
from nmt.fast.support import has_kernels
from nmt.fast.workers import Workers
from nmt.model.hardware import explain_out_of_memory, pick_threads, search_precision
from nmt.model.seq2seq import Seq2Seq, pad
from nmt.search.beam import Hypothesis, SearchSettings, beam_search, length_limits
from nmt.search.ensemble import EnsembleScorer
from nmt.search.forced import Followed, follow_together
from nmt.search.scorer import PlainScorer, Scorer

Ids = Sequence[int]
Result = TypeVar("Result")

_MAX_WORKERS = 8
# Source tokens times the beam. Larger CPU batches only take more memory.
_BATCH_TOKENS = {"cpu": 25_000, "cuda": 200_000, "mps": 50_000}
# With fewer source tokens than this, a second thread costs more than it gains.
_SHARED_TOKENS = 100
# Following a translation keeps the logits of all its steps, so it counts as a wide beam.
_FOLLOW_WIDTH = 10
_INSISTENT_BEAM = 8
_INSISTENT_CHARGE = 8.0


class Engine:
    def __init__(
        self,
        model: Seq2Seq | Sequence[Seq2Seq],
        precision: str,
        threads: int | None,
        fast: bool,
        length_stretch: int = 1,
    ) -> None:
        self.models = list(model) if isinstance(model, Sequence) else [model]
        self.model = self.models[0]
        self._length_stretch = length_stretch
        device = self.model.device
        fast = fast and device.type == "cpu" and all(has_kernels(x.settings) for x in self.models)
        self.precision = search_precision(precision, device, fast)
        self._workers = Workers(pick_threads(threads), _MAX_WORKERS if fast else 1)
        kind: Any = _fast_scorer() if fast else PlainScorer
        scorers = self._workers.map(lambda each: kind(each, self.precision), self.models)
        self._scorer: Scorer = EnsembleScorer(scorers) if len(scorers) > 1 else scorers[0]

    def search(self, sources: Sequence[Ids], settings: SearchSettings) -> list[list[Hypothesis]]:
        found = self._search(sources, settings)
        # Where the model let a slot's place go by, look again for a translation that has one.
        late = [index for index, hypotheses in enumerate(found) if hypotheses[0].forced]
        beam = max(settings.beam, _INSISTENT_BEAM)
        insistent = SearchSettings(
            beam, max(beam, settings.nbest), settings.length_penalty, slot_charge=_INSISTENT_CHARGE
        )
        again = self._search([sources[index] for index in late], insistent)
        for index, hypotheses in zip(late, again, strict=True):
            fitting = sorted(hypotheses, key=attrgetter("forced"))[: settings.nbest]
            fitting.sort(key=attrgetter("score"), reverse=True)
            found[index] = [hypothesis._replace(forced=True) for hypothesis in fitting]
        return found

    def follow(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[Followed]:
        """The log-probability of each token of each target, and the target's alignment."""

        def run(batch: list[int]) -> list[Followed]:
            pairs = [sources[i] for i in batch], [targets[i] for i in batch]
            return follow_together(self.models, *pairs)

        return self._in_batches(run, list(map(len, targets)), _FOLLOW_WIDTH)

    def _search(self, sources: Sequence[Ids], settings: SearchSettings) -> list[list[Hypothesis]]:
        def run(batch: list[int]) -> list[list[Hypothesis]]:
            source = pad([sources[i] for i in batch])
            limits = length_limits(source) * self._length_stretch
            return beam_search(self._scorer, source, settings, limits)

        return self._in_batches(run, list(map(len, sources)), max(settings.beam, 2))

    def _in_batches(
        self, run: Callable[[list[int]], list[Result]], lengths: list[int], width: int
    ) -> list[Result]:
        """`run` on batches of indices of similar length, with the results back in order."""
        if not lengths:
            return []
        order = np.argsort(lengths, kind="stable")[::-1]
        ends = np.cumsum(np.take(lengths, order))
        total = int(ends[-1])
        shares = self._workers.count if total > _SHARED_TOKENS else 1
        rounds = -(-total * width // (_BATCH_TOKENS[self.model.device.type] * shares))
        cuts = np.searchsorted(ends, np.arange(1, rounds) * total / rounds, side="right")
        # Each round is dealt out like cards, so that the workers finish together.
        batches = [
            group[share::shares].tolist()
            for group in np.split(order, cuts)
            for share in range(min(shares, len(group)))
        ]
        with explain_out_of_memory("Lower --beam, or use --device cpu."):
            results = [result for batch in self._workers.map(run, batches) for result in batch]
        return [results[place] for place in np.argsort(np.concatenate(batches)).tolist()]


def _fast_scorer() -> type:
    # With its first kernel, numba would load SciPy's linear algebra, which no kernel uses.
    with hidden("scipy.linalg.cython_blas"):
        import numba.np.arraymath  # noqa: F401
    from nmt.fast.scorer import FastScorer

    return FastScorer
