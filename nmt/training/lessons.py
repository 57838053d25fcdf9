"""What a run is fed: its pairs, with whatever noise and untranslated text the config asks for."""

from pathlib import Path

from torch.utils.data import Dataset

from nmt.augment.noise import make_noise
from nmt.config.augment import AugmentSettings
from nmt.config.schema import Config
from nmt.corpus.monolingual import encode_untranslated
from nmt.corpus.prepared import EncodedPairs, PreparedData
from nmt.training.consistency.feed import UntranslatedFeed
from nmt.training.feed import Feed
from nmt.training.team import Team

# Untranslated text teaches nothing without some noise.
_LEAST_NOISE = AugmentSettings(word_dropout=0.15)


def make_feed(config: Config, data: PreparedData, pairs: EncodedPairs, team: Team) -> Dataset:
    noise = make_noise(config.augment, data.pipeline, data.train)
    feed = Feed(pairs, config.train, team, noise)
    if config.mono.source is None:
        return feed
    sentences = encode_untranslated(Path(config.mono.source), data, config.data.encoding)
    noise = noise or make_noise(_LEAST_NOISE, data.pipeline, data.train)
    assert noise
    return UntranslatedFeed(feed, sentences, noise)
