"""A synonym file: a group of words on each row, bare or after a code of Tongyici Cilin."""

import re
from collections.abc import Iterator
from pathlib import Path

from nmt.corpus.scripts import Scripts
from nmt.errors import UserError
from nmt.files.archives import is_zip
from nmt.files.lines import read_lines
from nmt.files.sheets import sheet_rows
from nmt.glossary.words import as_cleaned
from nmt.languages import spaces_words

# After a Cilin code, `=` marks synonyms, `#` words that are only related, and `@` a lone word.
_CILIN_ENTRY = re.compile(r"[A-Z][a-z][0-9]{2}[A-Z][0-9]{2}\s*([=#@])", re.IGNORECASE)
# Some copies also list the classes above the entries: `A`, `Aa`, `Aa01` and `Aa01A`.
_CILIN_HEADING = re.compile(r"[A-Z](?:[a-z](?:[0-9]{2}[A-Z]?)?)?[\s,;]")
_SEPARATOR = re.compile("=>|[\t,;|/=:、]")


def read_groups(path: Path, src: str, tgt: str) -> list[list[str]]:
    """Each group of two or more words in the source language, in lower case."""
    # A tab is a separator here, and cleaning would make it a space.
    rows = as_cleaned([row.replace("\t", "|") for row in _rows(path, src, tgt)], src)
    rows = [row.replace('"', "").lstrip(" |,;") for row in rows]
    is_cilin = any(map(_CILIN_ENTRY.match, rows))
    scripts, groups = Scripts(src, tgt), []
    for row in rows:
        if entry := _CILIN_ENTRY.match(row):
            row = row[entry.end() :] if entry[1] == "=" else ""
        elif row.startswith("#") or (is_cilin and _CILIN_HEADING.match(row.replace("|", " "))):
            continue
        words = [word for word in _split(row.lower(), src) if scripts.fits(word, 0)]
        if len(group := list(dict.fromkeys(words))) > 1:
            groups.append(group)
    if not groups:
        raise UserError(
            f"{path} has no row with two words in {src}, the source language. Put a group of "
            "synonyms on each row, or check --src."
        )
    return groups


def _rows(path: Path, src: str, tgt: str) -> Iterator[str]:
    if is_zip(path):
        return ("\t".join(cells) for _, cells in sheet_rows(path))
    return read_lines(path, (src, tgt))


def _split(row: str, language: str) -> list[str]:
    """Spaces divide a row that has no other separator. Otherwise an entry may be a phrase."""
    cells = [" ".join(cell.split()) for cell in _SEPARATOR.split(row) if cell.strip()]
    return cells if len(cells) > 1 and spaces_words(language) else " ".join(cells).split()
