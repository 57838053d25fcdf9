"""Rows of cells from text divided by tabs, `|||`, commas or semicolons."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain

from nmt.errors import UserError
from nmt.limits import MAX_LINE_CHARACTERS

Row = tuple[int, list[str]]  # the line on which the row starts, and its cells

CSV_SEPARATORS = (";", ",")
_BARS = "|||"
_CELL = r'(?:"(?:[^"]++|"")*+"|[^"\t\n]*+)'
_WELL_QUOTED_ROW = re.compile(rf"{_CELL}(?:\t{_CELL})*+")
_QUOTED_CELL = re.compile(r'"((?:[^"]++|"")*+)"')


def find_separator(head: list[str], named_csv: bool) -> str | None:
    """The separator that divides the most of a file's first lines, if any does."""
    head = [line for line in head if line.strip()]
    # Sentences are full of commas but hold no tabs, so a tab is the stronger sign.
    weight = 1 if named_csv else 2
    scores = {mark: weight * sum(mark in line for line in head) for mark in ("\t", _BARS)}
    for mark in CSV_SEPARATORS:
        widths = Counter(len(cells) for cells in _lenient_csv(head, mark) if len(cells) > 1)
        scores[mark] = max(widths.values(), default=0)
        if not named_csv and scores[mark] < 0.75 * len(head):
            scores[mark] = 0
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else None


def split_rows(
    name: object, lines: Iterable[str], separator: str, reread: Callable[[], Iterable[str]]
) -> Iterator[Row]:
    """`reread` gives the lines again: what a quote in a TSV means depends on the whole file."""
    lines = iter(lines)
    if separator in CSV_SEPARATORS:
        yield from _csv_rows(name, lines, separator, first_line=1)
        return
    undecided = separator == "\t"
    for number, line in enumerate(lines, 1):
        if undecided and '"' in line:
            undecided = False
            if _is_spreadsheet_quoted(reread()):
                yield from _csv_rows(name, chain([line], lines), separator, first_line=number)
                return
        yield number, line.split(separator)


def _is_spreadsheet_quoted(lines: Iterable[str]) -> bool:
    """Whether every quote is a spreadsheet's, and there was a need for them.

    A file whose only quotes enclose whole sentences, `"Stop!"`, is quoting speech.
    """
    escapes = bare_text = bare_comma = quoted_without_comma = False
    for row in _balanced_rows(lines):
        if '"' in row:
            if not _WELL_QUOTED_ROW.fullmatch(row):
                return False
            cells = _QUOTED_CELL.findall(row)
            row = _QUOTED_CELL.sub("", row)
            # Speech that opens in one cell and closes in another only looks like a quoted cell.
            if any("\t" in cell and ("\n" in cell or "\t" not in row) for cell in cells):
                return False
            escapes = escapes or any(mark in cell for cell in cells for mark in '"\t\n')
            quoted_without_comma = quoted_without_comma or any("," not in cell for cell in cells)
        bare_comma = bare_comma or "," in row
        bare_text = bare_text or ("\t" in row and any(map(str.isalpha, row)))
    # Some programs quote all text, and Excel quotes exactly the cells that hold a comma.
    return escapes or not bare_text or not (bare_comma or quoted_without_comma)


def _balanced_rows(lines: Iterable[str]) -> Iterator[str]:
    """Lines, joined for as long as a quote is open."""
    row: list[str] = []
    size = quotes = 0
    for line in lines:
        row.append(line)
        size += len(line) + 1
        quotes += line.count('"')
        if quotes % 2 == 0 or size > MAX_LINE_CHARACTERS:
            yield "\n".join(row)
            row, size, quotes = [], 0, 0
    yield "\n".join(row)


def _csv_rows(name: object, lines: Iterable[str], mark: str, first_line: int) -> Iterator[Row]:
    start = first_line
    reader = csv.reader(_for_csv(lines), delimiter=mark, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield start, cells
            start = first_line + reader.line_num
    except csv.Error:
        raise UserError(
            f"{name}, line {start}: a cell opens with a quote, but does not close with one within "
            f"{MAX_LINE_CHARACTERS:,} characters. Put quotes around the whole cell, and double "
            "those inside it."
        ) from None


def _lenient_csv(lines: Iterable[str], mark: str) -> Iterator[list[str]]:
    with suppress(csv.Error):
        yield from csv.reader(_for_csv(lines), delimiter=mark, skipinitialspace=True)


def _for_csv(lines: Iterable[str]) -> Iterator[str]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    return (line.replace("\r", " ") + "\n" for line in lines)
