"""What a token stands for, by the values of `data.source_units` and `data.target_units`."""

from nmt.text.units.learnt import Bpe, Unigram
from nmt.text.units.spelt import Characters, Hybrid
from nmt.text.units.whole_words import Words

UNITS: dict[str, type[Bpe | Unigram | Words | Characters | Hybrid]] = {
    "bpe": Bpe,
    "unigram": Unigram,
    "words": Words,
    "characters": Characters,
    "hybrid": Hybrid,
}
