"""The entries of a glossary file, with alternatives apart and notes removed."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from nmt.corpus.read import read_files
from nmt.errors import UserError
from nmt.limits import MAX_TERM_CHARACTERS

Entry = tuple[str, str, int]  # a term, one target, and their line

_SPECIAL = re.compile(r"[:：;；|/\[【]")
# A note follows its text. `a[i]`, and a term that is all in brackets, are no notes.
_NOTE = re.compile(
    r"(?<=\S)(?: +|(?<![ -~]))\[[^\[\]]*\]|(?<=\S) *【[^【】]*】(?= *(?:$|[:;；|/]))"
)
_SEPARATOR = re.compile(r" [:：|] |；|(?<!&amp);(?= |$)|[;|](?=[^ -~])|(?<=[^ -~])[;|]")
_SLASH = " / "


def read_entries(
    path: Path, src: str, tgt: str, encoding: str | None = None, columns: str | None = None
) -> Iterator[Entry]:
    lacking: list[int] = []
    is_empty = True
    for source, target, line in read_files([path], src, tgt, encoding, columns, terms=True):
        if not (source and target):
            lacking += [] if (source or target).startswith("#") else [line]
            continue
        is_empty = False
        if len(source) > MAX_TERM_CHARACTERS or len(target) > MAX_TERM_CHARACTERS:
            raise UserError(
                f"{path}, line {line}: longer than the limit of {MAX_TERM_CHARACTERS:,} characters "
                "for a term. Shorten it, or name the right columns."
            )
        if _SPECIAL.search(source + target):
            for term in _alternatives(source, target):
                yield from ((term, text, line) for text in _alternatives(target, source))
        else:
            yield source, target, line
    if is_empty:
        raise UserError(f"{path} holds no terms. Give a term and its translation on each row.")
    if lacking:
        logging.getLogger("nmt").warning(
            f"{path}: skipped rows that lack a term or a translation: {len(lacking):,}, "
            f"from line {lacking[0]}."
        )


def _alternatives(cell: str, other_side: str) -> list[str]:
    texts = _SEPARATOR.split(_NOTE.sub("", cell))
    if "/" not in other_side:  # else the slash is part of the term: `input/output`
        texts = [part for text in texts for part in text.split(_SLASH)]
    return [text.strip() for text in texts if text.strip()] or [cell]
