"""Untranslated text, one sentence or paragraph a line."""

import logging
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path

import numpy as np

from nmt.corpus.filters import ScriptCheck, source_key
from nmt.corpus.prepared import VALUE, PreparedData, Ragged
from nmt.errors import UserError
from nmt.files.lines import read_lines
from nmt.text.document import encode_line
from nmt.text.pipeline import Side

_JUDGED_LINES = 1000


def read_monolingual(
    path: Path, side: Side, held_out: Iterable[str], encoding: str | None
) -> list[str]:
    """The distinct cleaned lines, without any that dev or test would be scored on."""
    scored = {source_key(side.clean(text)) for text in held_out}
    raw = read_lines(path, [side.language], encoding)
    head = list(islice(filter(str.strip, raw), _JUDGED_LINES))
    _refuse_other_text(path, head, side.language)
    cleaned = (side.cleaner(line).strip() for line in chain(head, raw))
    distinct = [line for line in dict.fromkeys(cleaned) if line]
    lines = [line for line in distinct if source_key(line) not in scored]
    if not lines:
        raise UserError(f"{path} holds no sentences besides those of dev and test.")
    if leaked := len(distinct) - len(lines):
        logging.getLogger("nmt").info("Left out %s dev and test lines of %s.", leaked, path)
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


def _refuse_other_text(path: Path, lines: list[str], language: str) -> None:
    if 2 * sum("\t" in line.strip() for line in lines) > len(lines):
        raise UserError(
            f"{path} has tabs in most lines, as a file of pairs does. Give pairs with --train, "
            "and untranslated text with nothing but the sentence on a line."
        )
    if 2 * sum(map(ScriptCheck(language).fails, lines)) > len(lines):
        raise UserError(
            f"{path} is mostly not in {language}. --mono takes text in the target language, "
            "and --mono-source in the source language."
        )
