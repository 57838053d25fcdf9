"""Where the data of a table starts, below any title and header."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from nmt.corpus.columns import column_names, named_columns
from nmt.corpus.labels import names_an_aside, read_label
from nmt.corpus.scripts import Scripts

_ROWS_ABOVE_A_HEADER = 12
_LONGEST_UNKNOWN_TITLE = 30
_NUMBERED = re.compile(r"(?:col(?:umn)?|field|sent(?:ence)?|text|lang|列|)[ _]?[\dA-C]", re.I)
_NAME = re.compile(r"[^\W\d].*(?<!\.)$")


def find_header(
    rows: Sequence[list[str]], scripts: Scripts, columns: str | None, terms: bool
) -> tuple[list[str], int]:
    """The header, empty if there is none, and the index of the first row of data."""
    wanted = {name.casefold() for name in column_names(columns)} if columns else set()
    wanted = {name for name in wanted if not name.isdecimal()}
    pairs_above = 0
    for index, row in enumerate(rows[: _ROWS_ABOVE_A_HEADER + 1]):
        asked_for = wanted and wanted <= {cell.casefold() for cell in row}
        # Some tables give the two language codes on every row.
        below = rows[index + 1] if index + 1 < len(rows) else []
        names = [cell for cell, under in zip_longest(row, below) if cell and cell != under]
        if asked_for or (pairs_above < 2 and _names_two_sides(names, scripts.languages)):
            return row, index + 1
        pairs_above += _has_both_scripts(row, scripts)
    start = next((index for index, row in enumerate(rows) if not _is_title(row, scripts)), 0)
    if _stands_out(rows[start], rows[start + 1 :], scripts, terms):
        return rows[start], start + 1
    return [], start


def _names_two_sides(row: list[str], languages: Sequence[str]) -> bool:
    """`English, 中文` does. `English, 英语` and `source, 来源` are entries: they name one thing."""
    labels = [read_label(cell, languages) for cell in row]
    sources, targets = named_columns(labels, languages)
    if sources and targets:
        return True
    # Two-letter codes are also words, such as `it` and `es`, so one must be an expected language.
    named = {label.language for label in labels} - {None}
    return len(named) > 1 and bool(sources or targets)


def _is_title(row: list[str], scripts: Scripts) -> bool:
    is_comment = row[0].startswith(("# ", "sep=")) and not _has_both_scripts(row, scripts)
    return is_comment or (bool(row[0]) and not any(row[1:]))


def _stands_out(row: list[str], rest: Sequence[list[str]], scripts: Scripts, terms: bool) -> bool:
    """Whether a row of names that are not known is unlike all the rows below it."""
    cells = [cell for cell in row if cell]
    if not rest or len(cells) < 2 or len({cell.casefold() for cell in cells}) < len(cells):
        return False
    if any(len(cell) > _LONGEST_UNKNOWN_TITLE or cell[-1] in "?!。？！" for cell in cells):
        return False
    if all(map(_NUMBERED.fullmatch, cells)) and len({cell[:-1] for cell in cells}) == 1:
        return True
    if all(below[0].isdecimal() for below in rest) and not any(map(str.isdecimal, row[0])):
        return names_an_aside(row[0]) or not _has_both_scripts(row, scripts)
    if _has_both_scripts(row, scripts) or not all(map(_NAME.match, cells)):
        return False
    if sum(_has_both_scripts(below, scripts) for below in rest) < 0.9 * len(rest):
        return False
    # A glossary may well give Latin letters for a term: `United States, USA`.
    labels = {read_label(cell, scripts.languages) for cell in cells}
    known = len(labels) > 1 or any(map(names_an_aside, cells))
    return known or (len(rest) > 2 and not (terms and any(map(str.isascii, cells))))


def _has_both_scripts(row: list[str], scripts: Scripts) -> bool:
    return {0, 1} <= {scripts.side_of(cell) for cell in row}
