"""Sentence pairs from a corpus in any of the formats that users bring."""

import os
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from nmt.corpus.aligned import aligned_pairs, files_by_suffix
from nmt.corpus.keyed import json_pairs, tmx_pairs
from nmt.corpus.scripts import Scripts
from nmt.corpus.tables import RawPair, table_pairs, take_head
from nmt.errors import UserError
from nmt.files.archives import File, is_zip, zip_members
from nmt.files.delimited import CSV_SEPARATORS, find_separator, split_rows
from nmt.files.lines import read_lines, read_text, split_lines
from nmt.files.records import json_records, tmx_records
from nmt.files.sheets import sheet_rows
from nmt.limits import MAX_LINE_CHARACTERS
from nmt.text.normalize import one_line

_COMMA = re.compile("[,，] *")
_XML = re.compile(r"\s*<(?:\?xml|tmx|!DOCTYPE)\b")
_JSON = re.compile(r'\s*(?:\[\s*)?(?:\{\s*"|\[\s*"[^\t\r\n]*(?:$|[\r\n]))')
_NOT_DATA = re.compile(
    r"(?:readme|licen[cs]e|_about)(?:\..*)?|.*\.(?:xml|ids|scores)", re.IGNORECASE
)


class Pair(NamedTuple):
    source: str
    target: str
    line: int


def corpus_files(corpus: str) -> list[Path]:
    """One file, or the two of `a.en,a.zh`. A name may itself hold commas."""
    splits = [[corpus[: at.start()], corpus[at.end() :]] for at in _COMMA.finditer(corpus)]
    # A shell expands only the first `~`. Unlike Path's, these functions raise for no name.
    readings = [list(map(os.path.expanduser, names)) for names in [[corpus], *splits] if all(names)]
    if not readings:
        raise UserError("A corpus has an empty name. Name a file, or two files as a.en,a.zh.")
    found = [sum(map(os.path.exists, names)) / len(names) for names in readings]
    return [Path(name) for name in readings[found.index(max(found))]]


def read_pairs(
    corpus: str, src: str, tgt: str, encoding: str | None = None, columns: str | None = None
) -> Iterator[Pair]:
    """Every row that is not blank, in bounded memory. One side of a pair may be empty."""
    return read_files(corpus_files(corpus), src, tgt, encoding, columns)


def read_files(
    files: list[Path],
    src: str,
    tgt: str,
    encoding: str | None = None,
    columns: str | None = None,
    terms: bool = False,
) -> Iterator[Pair]:
    """`terms` says that the rows are a glossary's, whose first is less likely to be a header."""
    reader = _Reader(Scripts(src, tgt), encoding, columns, terms)
    pairs = reader.path(files[0]) if len(files) == 1 else reader.aligned([*files])
    for source, target, line in pairs:
        source, target = one_line(source).strip(), one_line(target).strip()
        if len(source) > MAX_LINE_CHARACTERS or len(target) > MAX_LINE_CHARACTERS:
            raise UserError(
                f"{files[0]}, line {line}: a text is longer than the limit of "
                f"{MAX_LINE_CHARACTERS:,} characters. Divide it."
            )
        if source or target:
            yield Pair(source, target, line)


class _Reader(NamedTuple):
    scripts: Scripts
    encoding: str | None
    columns: str | None
    terms: bool

    def aligned(self, files: list[File]) -> Iterator[RawPair]:
        return aligned_pairs(files, self.scripts, self.encoding)

    def path(self, path: Path) -> Iterator[RawPair]:
        return self._zip(path) if is_zip(path) else self._text(path)

    def _zip(self, path: Path) -> Iterator[RawPair]:
        with zip_members(path) as members:
            data: list[File] = [file for file in members if not _NOT_DATA.fullmatch(file.name)]
            if any(file.name == "workbook.xml" for file in members):
                rows = sheet_rows(path)
                yield from table_pairs(path, rows, self.scripts, self.columns, self.terms)
            elif two_files := files_by_suffix(data, self.scripts):
                yield from self.aligned(two_files)
            elif len(data) == 1:
                yield from self._text(data[0])
            else:
                src, tgt = self.scripts.languages
                names = ", ".join(file.name for file in members[:8]) or "nothing"
                raise UserError(
                    f"{path} should hold one file of pairs, or two that end in .{src} and .{tgt}, "
                    f"but holds {names}. Check --src and --tgt, or unpack it and name the files."
                )

    def _text(self, file: File) -> Iterator[RawPair]:
        """The content decides the format, since names such as `.txt` and `.dic` say nothing."""
        blocks = read_text(file, self.scripts.languages, self.encoding)
        first = next(blocks, "")
        suffix = Path(file.name.lower().removesuffix(".gz")).suffix
        if _XML.match(first):
            return tmx_pairs(file, tmx_records(file, chain([first], blocks)), self.scripts)
        if _JSON.match(first) or suffix in (".json", ".jsonl"):
            records = json_records(file, chain([first], blocks))
            return json_pairs(file, records, self.scripts, self.columns)
        return self._delimited(file, split_lines(file, chain([first], blocks)), suffix == ".csv")

    def _delimited(self, file: File, lines: Iterator[str], named_csv: bool) -> Iterator[RawPair]:
        head = take_head(lines, len)
        separator = find_separator(head, named_csv)
        if separator is None and any(map(str.strip, head)):
            raise UserError(
                f"{file} has no two columns. Put a tab between the source and the target"
                + ("." if self.terms else ", or name two aligned files as a.en,a.zh.")
            )
        reread = partial(read_lines, file, self.scripts.languages, self.encoding)
        rows = split_rows(file, chain(head, lines), separator or "\t", reread)
        is_csv = separator in CSV_SEPARATORS
        return table_pairs(file, rows, self.scripts, self.columns, self.terms, is_csv)
