"""Sentence pairs from a corpus."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from nmt.files.lines import read_lines
from nmt.text.alphabets import alphabet


class Pair(NamedTuple):
    source: str
    target: str
    line: int


def corpus_files(corpus: str) -> list[Path]:
    return [Path(corpus)] if Path(corpus).exists() else [Path(name) for name in corpus.split(",")]


def read_pairs(
    corpus: str, src: str, tgt: str, encoding: str | None = None, columns: str | None = None
) -> Iterator[Pair]:
    files = [read_lines(path, (src, tgt), encoding) for path in corpus_files(corpus)]
    rows = zip(*files, strict=True) if len(files) == 2 else (x.split("\t") for x in files[0])
    head = list(islice(rows, 1000))
    scripts = [re.compile(f"[{alphabet(language) or ' '}]") for language in (src, tgt)]
    votes = [
        sum(bool(scripts[0].search(row[i]) and scripts[1].search(row[1 - i])) for row in head if row[1:])
        for i in (0, 1)
    ]
    first = int(votes[1] > 2 * votes[0])
    for line, cells in enumerate(chain(head, rows), 1):
        cells = [*cells, ""]
        source, target = cells[first], cells[1 - first]
        if source.strip() or target.strip():
            yield Pair(source.strip(), target.strip(), line)
