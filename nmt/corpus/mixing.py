"""Real pairs and synthetic ones as one training corpus."""

from dataclasses import dataclass

import numpy as np

from nmt.corpus.prepared import EncodedPairs, Ragged
from nmt.tokens import BOS


@dataclass(frozen=True)
class MixedPairs(EncodedPairs):
    """An epoch has every real pair, and a new draw from the synthetic ones that follow them."""

    real: int
    drawn: int

    def epoch_rows(self, rng: np.random.Generator) -> np.ndarray:
        synthetic = self.real + rng.choice(len(self) - self.real, self.drawn, replace=False)
        return rng.permutation(np.concatenate([np.arange(self.real), synthetic]))


def mix(real: EncodedPairs, synthetic: EncodedPairs, ratio: float) -> MixedPairs:
    """A synthetic source starts with BOS, which no real one has (Caswell et al. 2019)."""
    starts = synthetic.source.offsets
    tagged = np.insert(synthetic.source.values, starts[:-1], BOS)
    links = synthetic.links.values.copy()
    links[:, :2] += 1
    return MixedPairs(
        _joined(real.source, Ragged(tagged, starts + np.arange(len(starts)))),
        _joined(real.target, synthetic.target),
        _joined(real.links, Ragged(links, synthetic.links.offsets)),
        len(real),
        min(round(len(real) * ratio), len(synthetic)),
    )


def _joined(first: Ragged, second: Ragged) -> Ragged:
    offsets = np.concatenate([first.offsets, second.offsets[1:] + first.offsets[-1]])
    return Ragged(np.concatenate([first.values, second.values]), offsets)
