"""Pairs from rows of cells."""

import logging
from collections.abc import Callable, Iterator
from itertools import chain
from statistics import mode
from typing import TypeVar

from nmt.corpus.columns import choose_columns, given_columns
from nmt.corpus.headers import find_header
from nmt.corpus.scripts import Scripts
from nmt.errors import UserError
from nmt.files.delimited import Row

RawPair = tuple[str, str, int]  # source, target, line
Item = TypeVar("Item")

# A layout is judged from this much of a file's start.
_HEAD_ROWS = 1000
_HEAD_CHARACTERS = 1_000_000
MAX_COLUMNS = 200
_CODE_FENCE = "```"
_PADDING = " \t\xa0\u3000\ufeff"

_log = logging.getLogger("nmt")


def take_head(items: Iterator[Item], size: Callable[[Item], int]) -> list[Item]:
    head, total = [], 0
    for item in items:
        head.append(item)
        total += size(item)
        if len(head) == _HEAD_ROWS or total > _HEAD_CHARACTERS:
            break
    return head


def table_pairs(
    name: object,
    rows: Iterator[Row],
    scripts: Scripts,
    columns: str | None,
    terms: bool,
    is_csv: bool = False,
) -> Iterator[RawPair]:
    stripped = ((line, [cell.strip() for cell in cells]) for line, cells in rows)
    filled = (row for row in stripped if _trimmed(row[1]))
    head = take_head(filled, lambda row: sum(map(len, row[1])) + len(row[1]))
    squeeze = not columns and _is_two_typed_columns([cells for _, cells in head])
    if squeeze:
        head = [(line, _squeezed(cells)) for line, cells in head]
    if not head:
        return
    header, start = find_header([_trimmed(cells) for _, cells in head], scripts, columns, terms)
    if start:
        kind = "header" if header else "title"
        _log.info(f"{name}: read line {head[start - 1][0]} as the {kind}.")
    data = [cells for _, cells in head[start:]]
    if not data:
        return

    widest = min(max(len(header), *map(len, data)), MAX_COLUMNS)
    if columns:
        source, target = given_columns(name, columns, header, widest)
    else:
        sample = [(cells + [""] * widest)[:widest] for cells in data]
        source, target = choose_columns(name, header[:widest], sample, scripts)
    needed = max(source, target) + 1
    width = len(head[start - 1][1]) if header else _usual_width(data, is_csv)
    width = width if is_csv and not columns else max(width, needed)
    titles = header + [""] * needed

    warned = False
    for line, cells in chain(head[start:], rows):
        if len(cells) != width or width < needed:
            cells = _squeezed(_trimmed(cells)) if squeeze else _trimmed(cells)
            if len(cells) > width and not warned:
                _report_extra_cells(f"{name}, line {line}", len(cells), width, is_csv)
                warned = True
            cells = cells + [""] * (needed - len(cells))
        # Joined files repeat the header, each with its own byte-order mark.
        if not (
            header
            and cells[source].strip(_PADDING) == titles[source]
            and cells[target].strip(_PADDING) == titles[target]
        ):
            yield cells[source], cells[target], line


def _is_two_typed_columns(rows: list[list[str]]) -> bool:
    """People line two columns up with as many tabs as it takes."""
    layouts = {tuple(i for i, cell in enumerate(cells) if cell) for cells in rows}
    pairs = {layout for layout in layouts if len(layout) > 1}
    return all(len(pair) == 2 for pair in pairs) and (len(pairs) > 1 or (0, 1) in pairs)


def _usual_width(rows: list[list[str]], is_csv: bool) -> int:
    widths = [len(cells) for cells in rows if sum(map(bool, cells)) > 1] or [2]
    # A program writes rows of one width, so in a CSV a wider one has an unquoted separator.
    return min(widths) if is_csv else mode(widths)


def _trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return [] if len(cells) == 1 and cells[0].startswith(_CODE_FENCE) else cells


def _squeezed(cells: list[str]) -> list[str]:
    filled = [cell for cell in cells if cell]
    return filled if len(filled) == 2 else cells


def _report_extra_cells(place: str, found: int, expected: int, is_csv: bool) -> None:
    fault = f"{place}: {found} cells, where the table has {expected}."
    if is_csv:
        raise UserError(f"{fault} Put quotes around a text that holds the separator.")
    _log.warning(f"{fault} The extra cells of such rows are ignored.")
