"""Ids in, ids out: runs a model or an ensemble over any number of sentences, in batches."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from nmt.fast.workers import Workers
from nmt.machine import explain_out_of_memory
from nmt.model.padding import pad
from nmt.search.beam import Hypothesis, SearchSettings, beam_search, length_limits
from nmt.translator.networks import Model, Networks

if TYPE_CHECKING:
    from nmt.search.forced import Followed

Ids = Sequence[int]
Result = TypeVar("Result")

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
        model: "Model | Sequence[Model]",
        precision: str,
        threads: int | None,
        fast: bool,
        length_stretch: int = 1,
    ) -> None:
        models = model if isinstance(model, Sequence) else [model]
        self.networks = Networks(models, precision, threads, fast)
        self._length_stretch = length_stretch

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

    def follow(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list["Followed"]:
        """The log-probability of each token of each target, and the target's alignment."""
        if not targets:
            return []
        from nmt.search.forced import follow_together

        models, workers = self.networks.in_torch, self.networks.torch_workers

        def run(batch: list[int]) -> list["Followed"]:
            pairs = [sources[i] for i in batch], [targets[i] for i in batch]
            return follow_together(models, *pairs)

        return self._in_batches(run, workers, list(map(len, targets)), _FOLLOW_WIDTH)

    def _search(self, sources: Sequence[Ids], settings: SearchSettings) -> list[list[Hypothesis]]:
        def run(batch: list[int]) -> list[list[Hypothesis]]:
            source = pad([sources[i] for i in batch])
            limits = length_limits(source) * self._length_stretch
            return beam_search(self.networks.scorer, source, settings, limits)

        lengths = list(map(len, sources))
        return self._in_batches(run, self.networks.workers, lengths, max(settings.beam, 2))

    def _in_batches(
        self,
        run: Callable[[list[int]], list[Result]],
        workers: Workers,
        lengths: list[int],
        width: int,
    ) -> list[Result]:
        """`run` on batches of indices of similar length, with the results back in order."""
        if not lengths:
            return []
        order = np.argsort(lengths, kind="stable")[::-1]
        ends = np.cumsum(np.take(lengths, order))
        total = int(ends[-1])
        shares = workers.count if total > _SHARED_TOKENS else 1
        rounds = -(-total * width // (_BATCH_TOKENS[self.networks.device] * shares))
        cuts = np.searchsorted(ends, np.arange(1, rounds) * total / rounds, side="right")
        # Each round is dealt out like cards, so that the workers finish together.
        batches = [
            group[share::shares].tolist()
            for group in np.split(order, cuts)
            for share in range(min(shares, len(group)))
        ]
        with explain_out_of_memory("Lower --beam, or use --device cpu."):
            results = [result for batch in workers.map(run, batches) for result in batch]
        return [results[place] for place in np.argsort(np.concatenate(batches)).tolist()]
