"""What an evaluation needs to know of the training data, from one pass over it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from nmt.corpus.filters import sentence_key
from nmt.evaluation.words import words_of

if TYPE_CHECKING:
    from nmt.corpus.prepared import PreparedData


class TrainingText(NamedTuple):
    seen: frozenset[int]  # the test lines that it holds, whatever their case and punctuation
    word_counts: Counter[str]  # of the targets


def survey(
    pairs: Iterable[Sequence[str]], *spellings: Sequence[str], side: int = 0
) -> TrainingText:
    """Each of `spellings` is the test set's lines, to look for on that `side` of the pairs."""
    wanted = defaultdict(list)
    for lines in spellings:
        for index, line in enumerate(lines):
            if line.strip():
                wanted[sentence_key(line)].append(index)
    seen: set[int] = set()
    counts: Counter[str] = Counter()
    for pair in pairs:
        seen.update(wanted.pop(sentence_key(pair[side]), ()))
        counts.update(words_of(pair[1]))
    return TrainingText(frozenset(seen), counts)


def prepared_pairs(data: "PreparedData") -> Iterable[tuple[str, str]]:
    """From the ids, since they are what was trained on, and decoding needs no segmenter."""
    source, target, pairs = data.pipeline.source, data.pipeline.target, data.train
    for row in range(len(pairs)):
        yield source.decode(pairs.source[row].tolist()), target.decode(pairs.target[row].tolist())


def survey_prepared(data: "PreparedData") -> TrainingText:
    """For the data's own test set."""
    cleaned = [" ".join(segment.text for segment in line) for line in data.test.lines]
    return survey(prepared_pairs(data), data.test.sources, cleaned)
