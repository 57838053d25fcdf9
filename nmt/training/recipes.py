"""The plain feed and the plain step, with whichever optional methods the config switches on."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from torch import Tensor
from torch.utils.data import Dataset

from nmt.augment.noise import make_noise
from nmt.config.augment import AugmentSettings
from nmt.config.schema import Config
from nmt.corpus.monolingual import encode_untranslated
from nmt.corpus.prepared import EncodedPairs, PreparedData
from nmt.model.seq2seq import Seq2Seq
from nmt.training.averaging import Average
from nmt.training.backend import Backend
from nmt.training.consistency.feed import UntranslatedFeed
from nmt.training.consistency.loss import ConsistencyLoss
from nmt.training.feed import Delivery, Feed
from nmt.training.guessing import with_guesses
from nmt.training.learner import Learner
from nmt.training.loss import summed_loss
from nmt.training.optimizer import Optimizer
from nmt.training.rates import rate_factor
from nmt.training.schedule import Pace
from nmt.training.start import table_rates
from nmt.training.team import Team

FeedMaker = Callable[[EncodedPairs], Dataset]

# Untranslated text teaches nothing without some noise.
_LEAST_NOISE = AugmentSettings(word_dropout=0.15)


def feed_maker(config: Config, data: PreparedData, team: Team) -> FeedMaker:
    """Reads the synonyms and the untranslated text now. The pairs may be yet to be made."""
    noise = make_noise(config.augment, data.pipeline, data.train)
    feed = partial(Feed, settings=config.train, team=team, noise=noise)
    if config.mono.source is None:
        return feed
    sentences = encode_untranslated(Path(config.mono.source), data, config.data.encoding)
    noise = noise or make_noise(_LEAST_NOISE, data.pipeline, data.train)
    assert noise
    return lambda pairs: UntranslatedFeed(feed(pairs), sentences, noise)


class RecipeLearner(Learner):
    """With the default settings, this adds nothing to `Learner`."""

    def __init__(
        self, config: Config, model: Seq2Seq, pairs: EncodedPairs, backend: Backend
    ) -> None:
        self.settings = settings = config.train
        self.consistency = None
        if config.consistency.is_on:
            self.consistency = ConsistencyLoss(model, config.consistency, settings.label_smoothing)
        loss = self.consistency or partial(summed_loss, model, smoothing=settings.label_smoothing)
        loss_after_guessing = with_guesses(loss, model, settings.teacher_forcing)
        gradients = backend.gradients(model, loss_after_guessing, pairs)
        optimizer = Optimizer(model, settings, backend.workers)
        super().__init__(model, gradients, optimizer, backend.team, settings.seed)

        self.table_rates = table_rates(config)
        self.average = Average(model, settings.average_steps) if settings.average_steps else None
        if self.average:
            self.kept, self.state = self.average.model, self.state | self.average.state

    def learn(self, delivery: Delivery, step: int, pace: Pace) -> Tensor:
        if self.consistency:
            self.consistency.anneal(pace.spent)
        losses = super().learn(delivery, step, pace)
        if self.average:
            self.average.update(step)
        return losses

    def rates(self, pace: Pace) -> list[float]:
        return [
            rate * self.table_rates.get(name, 1) * rate_factor(name, self.settings, pace.spent)
            for name, rate in zip(self.optimizer.names, super().rates(pace), strict=True)
        ]
