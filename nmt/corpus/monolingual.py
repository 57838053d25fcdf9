"""Untranslated text, one sentence or paragraph a line."""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from pathlib import Path

import numpy as np

from nmt.corpus.filters import ScriptCheck, sentence_key
from nmt.corpus.prepared import VALUE, PreparedData, Ragged
from nmt.errors import UserError
from nmt.files.lines import read_lines
from nmt.languages import is_chinese
from nmt.text.alphabets import HANZI
from nmt.text.cleaning import Cleaner, run_steps
from nmt.text.document import encode_line
from nmt.text.pipeline import Side
from nmt.text.presegmented import is_segmented
from nmt.text.sentences import sentence_starts

_JUDGED_LINES = 1000
# Columns, a JSON record, or hanzi beside a Latin phrase.
_PAIR = re.compile(rf'\t| \|\|\| |^[{{\[]\s*"|^(?=.*[{HANZI}]).*[A-Za-z] [a-z]++ [A-Za-z]')


def read_untranslated(
    path: Path, cleaner: Cleaner, held_out: Iterable[str], encoding: str | None, remedy: str
) -> Iterator[str]:
    """The lines after the default cleaning steps, without the sentences of `held_out`.

    `remedy` is the advice for a file in another language.
    """
    raw = filter(str.strip, read_lines(path, [cleaner.language], encoding))
    head = list(islice(raw, _JUDGED_LINES))
    _refuse_other_text(path, head, cleaner.language, remedy)
    if is_chinese(cleaner.language) and is_segmented(head):
        cleaner = cleaner.for_segmented()

    def keys(text: str) -> set[str]:
        """A split that was taken from the corpus has had the optional steps already."""
        extras = cleaner.optional_steps
        return {sentence_key(text), sentence_key(run_steps(extras, text)) if extras else ""} - {""}

    scored: set[str] = set()
    for text in held_out:
        text = run_steps(cleaner.default_steps, text)
        scored.update(keys(text), *map(keys, _sentences(text)))
    leaks = 0
    for line in chain(head, raw):
        line = run_steps(cleaner.default_steps, line)
        if scored:
            sentences = _sentences(line) if scored.isdisjoint(keys(line)) else []
            rest = "".join(each for each in sentences if scored.isdisjoint(keys(each)))
            leaks += rest != line
            line = rest
        if line := line.strip():
            yield line
    if leaks:
        logging.getLogger("nmt").info("Left dev and test text out of %s lines of %s.", leaks, path)


def read_monolingual(
    path: Path, side: Side, held_out: Iterable[str], encoding: str | None
) -> list[str]:
    """The distinct lines of `--mono` or `--mono-source`."""
    remedy = "--mono takes text in the target language, and --mono-source in the source language."
    lines = list(dict.fromkeys(read_untranslated(path, side.cleaner, held_out, encoding, remedy)))
    if not lines:
        raise UserError(f"{path} holds no sentences besides those of dev and test.")
    return lines


def encode_untranslated(path: Path, data: PreparedData, encoding: str | None) -> Ragged:
    """The ids of each sentence of a text in the source language."""
    held_out = chain(data.dev.sources, data.test.sources)
    sentences = [
        np.array(segment.ids, VALUE)
        for line in read_monolingual(path, data.pipeline.source, held_out, encoding)
        for segment in encode_line(data.pipeline, line)
        if 0 < len(segment.ids) <= data.pipeline.max_lengths[0]
    ]
    if not sentences:
        raise UserError(f"{path} holds no {data.settings.src} sentence to translate.")
    return Ragged(np.concatenate(sentences), np.cumsum([0, *map(len, sentences)]))


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in pairwise([0, *sentence_starts(text), len(text)])]


def _refuse_other_text(path: Path, lines: list[str], language: str, remedy: str) -> None:
    if not lines:
        raise UserError(f"{path} holds no text. Name a file that has some.")
    if 2 * sum(bool(_PAIR.search(line.strip())) for line in lines) > len(lines):
        raise UserError(
            f"{path} has columns or two languages in most lines, as a file of pairs does. Give "
            "pairs with --train, and untranslated text with nothing but the sentence on a line."
        )
    if 2 * sum(map(ScriptCheck(language).fails, lines)) > len(lines):
        raise UserError(f"{path} is mostly not in {language}. {remedy}")
