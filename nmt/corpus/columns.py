"""Which two columns of a table are the source and the target."""

import logging
import re
from collections.abc import Sequence

from nmt.corpus.labels import Label, names_an_aside, naming, read_label
from nmt.corpus.scripts import Scripts
from nmt.errors import UserError
from nmt.languages import base_language

_ID = re.compile(r"[^\s\u2e80-\U0010ffff]*(?:\d|://)\S*(?<![.?!])")
_LONGEST_ID = 200
_DIGITS = re.compile(r"\d+")
_REMEDY = "Name the source and target columns with --columns, by number or by header."


def column_names(columns: str) -> list[str]:
    names = [name.strip() for name in re.split("[,，]", columns)]
    if len(names) != 2 or not all(names):
        raise UserError(f"--columns takes two columns, such as 2,3 or en,zh, not {columns!r}.")
    return names


def given_columns(name: object, columns: str, header: Sequence[str], width: int) -> tuple[int, int]:
    """The columns that the user named, by header, or by number from 1."""
    titles = [title.casefold() for title in header]
    inner_keys = [title.rpartition(".")[2] for title in titles]
    numbers = [str(number) for number in range(1, width + 1)]
    places = []
    for column in column_names(columns):
        known = (numbers, titles, inner_keys)
        found = [names.index(column.casefold()) for names in known if column.casefold() in names]
        if not found:
            listed = ", ".join(header) or f"numbered 1 to {width}"
            raise UserError(f"{name} has no column {column!r}. Its columns are {listed}.")
        places.append(found[0])
    if places[0] == places[1]:
        raise UserError(f"--columns {columns} names one column twice. Name two.")
    return places[0], places[1]


def named_columns(labels: Sequence[Label], languages: Sequence[str]) -> list[list[int]]:
    """For each side, the columns whose header names its language, or else its role."""
    by_language = [naming(labels, language) for language in languages]
    if by_language[0] == by_language[1]:
        by_language = [[], []]
    return [
        places or [i for i, label in enumerate(labels) if label.role == role and not label.language]
        for places, role in zip(by_language, ("source", "target"), strict=True)
    ]


def choose_columns(
    name: object, header: Sequence[str], rows: Sequence[list[str]], scripts: Scripts
) -> tuple[int, int]:
    """Go by the header, then by script, then by order. `rows` all have the same width."""
    columns = [[cell for cell in column if cell] for column in zip(*rows, strict=True)]
    labels = [read_label(title, scripts.languages) for title in header]
    named = named_columns(labels, scripts.languages)
    for side, places in enumerate(named):
        if places and labels[places[0]].language and not any(columns[i] for i in places):
            raise UserError(f"{name}: the column {header[places[0]]!r} is empty. {_REMEDY}")
        named[side] = [i for i in places if columns[i]]
    filled = [i for i, column in enumerate(columns) if column]
    if len(filled) < 2 or (len(filled) == 2 and not all(named) and _counts(columns[filled[0]])):
        raise UserError(f"{name} has only one column of text, and a pair needs two. {_REMEDY}")

    def asideness(i: int) -> int:
        if i in named[0] + named[1]:
            return _asideness(columns[i]) - 10
        return _asideness(columns[i]) + 2 * (i < len(header) and names_an_aside(header[i]))

    ranks = {i: asideness(i) for i in filled}
    options = [_in_script(columns, filled, scripts, side) for side in (0, 1)]
    by_script = all(options) and len({*options[0], *options[1]}) > 1
    if all(named) and not (by_script and _lacks_a_script(named, options)):
        options = [named[0], named[1]]
    elif not by_script:
        options = [named[0] or filled, named[1] or filled]
    pairs = [(i, j) for i in options[0] for j in options[1] if i != j]
    if not pairs:
        raise UserError(f"{name}: no two columns hold {' and '.join(scripts.languages)}. {_REMEDY}")
    best = min(ranks[i] + ranks[j] for i, j in pairs)
    pairs = [(i, j) for i, j in pairs if ranks[i] + ranks[j] == best]
    source, target = pairs[0]

    # The letters outrank the header: `source` and `target` are swapped for the other direction.
    reverse = scripts.are_reversed((row[source], row[target]) for row in rows)
    if reverse:
        source, target = target, source
    for i in (source, target) if reverse is None and header else ():
        if i < len(labels) and labels[i].language not in (
            None,
            *map(base_language, scripts.languages),
        ):
            raise UserError(
                f"{name} has a column {header[i]!r}, but the languages asked for are "
                f"{' and '.join(scripts.languages)}. Give its languages as --src and --tgt."
            )
    unclear_order = reverse is None and not any(named)
    if unclear_order or any({*pair} != {source, target} for pair in pairs):
        src, tgt = scripts.languages
        logging.getLogger("nmt").warning(
            f"{name}: nothing shows which columns are {src} and {tgt}, so column {source + 1} is "
            f"read as {src} and column {target + 1} as {tgt}. --columns says otherwise."
        )
    return source, target


def _in_script(
    columns: Sequence[list[str]], places: list[int], scripts: Scripts, side: int
) -> list[int]:
    """The columns with a fair share of text in this side's script, if that tells them apart."""
    if not scripts.differ:
        return []
    counts = {i: sum(scripts.fits(cell, side) for cell in columns[i]) for i in places}
    return [i for i in places if counts[i] > max(counts.values()) / 3]


def _lacks_a_script(named: list[list[int]], in_script: list[list[int]]) -> bool:
    """As when `source` says where a sentence comes from."""
    return any({*named[0], *named[1]}.isdisjoint(places) for places in in_script)


def _asideness(cells: list[str]) -> int:
    """How much a column looks like ids, credits or categories."""
    are_ids = sum(bool(_ID.fullmatch(cell[:_LONGEST_ID])) for cell in cells) > len(cells) / 2
    wordless = sum(not any(map(str.isalpha, cell)) for cell in cells) > len(cells) / 2
    repeats = len({_DIGITS.sub("", cell) for cell in cells}) <= len(cells) / 2
    share_a_start = len(cells) > 1 and len({cell[:5] for cell in cells}) == 1
    return are_ids + wordless + repeats + share_a_start


def _counts(cells: list[str]) -> bool:
    """Whether a column numbers the rows."""
    numbered = (cells == [str(start + i) for i in range(len(cells))] for start in (0, 1))
    return len(cells) > 1 and any(numbered)
