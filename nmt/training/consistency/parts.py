"""What the methods share: soft targets, guessed targets, and the loss on them."""

from typing import NamedTuple

import torch
from torch import Tensor

from nmt.config.recipes import ConsistencySettings
from nmt.model.seq2seq import Seq2Seq
from nmt.tokens import BOS, EOS, PAD
from nmt.training.guessing import mix_in_predictions, not_learning


class Examples(NamedTuple):
    source: Tensor  # [batch, source length]
    previous: Tensor  # [batch, steps]
    wanted: Tensor  # [batch, steps, vocabulary]: a distribution, or zeros where nothing is wanted


class Lesson(NamedTuple):
    """All that a method is given for one step."""

    model: Seq2Seq
    settings: ConsistencySettings
    pairs: Examples
    untranslated: tuple[Tensor, ...]  # the same sources clean and noised, if the method needs any
    smoothing: float
    ceiling: Tensor  # a token that the model gives more probability than this is not taught

    def predict(self, source: Tensor, previous: Tensor) -> Tensor:
        """Log-probabilities [batch, steps, vocabulary]."""
        return self.model(source, previous)[0].float().log_softmax(dim=-1)

    def supervised(self, log_probs: Tensor, wanted: Tensor) -> Tensor:
        """The summed loss to minimise, and the plain cross-entropy: [2]."""
        surprise = cross_entropy(log_probs, wanted)
        spread = -log_probs.mean(dim=-1) * wanted.sum(dim=-1)
        smoothed = (1 - self.smoothing) * surprise + self.smoothing * spread
        is_taught = (-surprise).exp() <= self.ceiling
        return torch.stack([(smoothed * is_taught).sum(), surprise.sum()])

    def plus(self, losses: Tensor, extra: Tensor) -> Tensor:
        return torch.stack([losses[0] + self.settings.weight * extra.sum(), losses[1]])

    def guess(self, sources: list[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        """Targets for sentences that have none, from the model as it translates.

        The decoder reads its own greedy translation of the first version of each sentence. Gives
        that, the mean prediction over all versions, sharpened, and the mean's confidence.
        """
        starts = torch.full_like(self.pairs.previous, BOS)
        self.model.eval()
        with not_learning():
            previous = mix_in_predictions(self.model, sources[0], starts, ratio=0)
            mean = torch.stack([self.predict(each, previous).exp() for each in sources]).mean(dim=0)
        self.model.train()
        is_real = ((previous == EOS).cumsum(dim=1) == 0) & (sources[0][:, :1] != PAD)
        sharpened = (mean.log() / self.settings.temperature).softmax(dim=-1)
        return previous, sharpened * is_real[..., None], mean.amax(dim=-1, keepdim=True)


def cross_entropy(log_probs: Tensor, wanted: Tensor) -> Tensor:
    return -(wanted * log_probs).sum(dim=-1)


def one_hot(target: Tensor, vocabulary: int) -> Tensor:
    wanted = torch.zeros(*target.shape, vocabulary, device=target.device)
    return wanted.scatter_(-1, target[..., None], (target != PAD)[..., None].float())
