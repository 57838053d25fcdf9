"""Pipelines learnt from the sample corpus, and a stand-in for a model, for tests of documents."""

from collections import Counter
from functools import cache

from nmt.config.data import CleanSettings, DataSettings
from nmt.text.cleaning import Cleaner
from nmt.text.conventions import learn_conventions
from nmt.text.document import encode_line, join_sentences
from nmt.text.pipeline import Pipeline, Side, sentence_prefix
from nmt.text.segments import decode_segment
from nmt.text.units import Bpe
from nmt.text.words import Segmenter
from nmt.tokens import SLOTS
from tests.runs import SAMPLE


@cache
def _sample(language):
    """The segmenter, the sample's words and their subwords. Any other language borrows English."""
    rows = (SAMPLE / "train.tsv").read_text("utf-8").splitlines()[::2]
    segmenter, column = Segmenter(language), int(language.startswith("zh"))
    words = [segmenter(sentence_prefix(language) + row.split("\t")[column]) for row in rows]
    counts = Counter(word for sentence in words for word in sentence)
    return segmenter, words, Bpe.learn(counts, 3000)


def word_pairs(src, tgt):
    return list(zip(_sample(src)[1], _sample(tgt)[1], strict=True))


@cache
def pipeline(src="en", tgt="zh", **clean):
    settings = DataSettings(src=src, tgt=tgt, clean=CleanSettings(**clean))
    source, target = (
        Side(
            Cleaner(settings.clean, language, is_source), _sample(language)[0], _sample(language)[2]
        )
        for language, is_source in ((src, True), (tgt, False))
    )
    sources = (source.cleaner("".join(words)) for words in _sample(src)[1])
    return Pipeline(settings, source, target, learn_conventions(sources))


def ids_of(raw, src="en", tgt="zh", **options):
    return [segment.ids for segment in encode_line(pipeline(src, tgt), raw, **options)]


def output_ids(pipe, segment, template):
    """The ids of a model's output, written with `#` for the next slot or `#1` for a given one."""
    slots = [id_ for id_ in segment.ids if id_ in SLOTS]
    first, *rest = template.split("#")
    ids = pipe.target.encode(first.rstrip())
    for index, text in enumerate(rest):
        if text[:1].isdigit():
            index, text = int(text[0]), text[1:]
        ids += [
            slots[index],
            *pipe.target.encode_words(pipe.target.words(text.rstrip())),
        ]
    return ids


def translate(raw, *templates, src="en", tgt="zh", **options):
    """The line's translation, if a model answered its segments with the templates."""
    pipe, answers = pipeline(src, tgt), iter(templates)
    texts = [
        decode_segment(
            pipe, segment, output_ids(pipe, segment, next(answers)) if segment.ids else []
        )
        for segment in encode_line(pipe, raw, **options)
    ]
    assert next(answers, None) is None
    return join_sentences(texts, tgt)
