"""Sentence pairs from a corpus."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from nmt.files.lines import read_lines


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
    for line, cells in enumerate(rows, 1):
        source, target, *_ = [*cells, ""]
        if source.strip() or target.strip():
            yield Pair(source.strip(), target.strip(), line)
