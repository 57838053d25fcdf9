"""Rebuild the Tatoeba split from manythings.org's export.

python data/split_tatoeba.py cmn.txt data/tatoeba
"""

import hashlib
import re
from pathlib import Path
from typing import Annotated

from typer import Argument

from nmt.cli import run_alone
from nmt.errors import UserError
from nmt.files.atomic import write_text
from nmt.files.folders import owned_folder
from nmt.files.lines import read_lines
from nmt.text.normalize import simplify

HELD_OUT = 1000

Row = list[str]  # English, Chinese, attribution


def split_tatoeba(
    export: Annotated[Path, Argument(help="cmn.txt, from manythings.org's cmn-eng.zip.")],
    out: Annotated[Path, Argument(help="The folder for train.tsv, dev.tsv and test.tsv.")],
) -> None:
    """Split Tatoeba so that no sentence is in two splits."""
    splits = split_rows(read_export(export), HELD_OUT)
    with owned_folder(out, "Tatoeba split", [export]):
        for name, rows in splits.items():
            write_text(out / f"{name}.tsv", "".join("\t".join(row) + "\n" for row in rows))
            print(f"{out / name}.tsv: {len(rows):,} pairs")


def read_export(path: Path) -> list[Row]:
    rows = []
    for number, line in enumerate(read_lines(path, ("en", "zh")), 1):
        if "\t" in line:
            english, chinese, *attribution = line.split("\t")
            rows.append([english, simplify(chinese), *attribution])
        elif line.strip():
            raise UserError(f"{path}, line {number}: no tab. Name manythings.org's cmn.txt.")
    return rows


def split_rows(rows: list[Row], held_out: int) -> dict[str, list[Row]]:
    groups = sorted(_groups(rows), key=lambda group: hashlib.sha256(group[0][0].encode()).digest())
    alone = [index for index, group in enumerate(groups) if len(group) == 1][: 3 * held_out]
    if len(alone) < 3 * held_out:
        raise UserError(
            f"Only {len(alone):,} rows share no sentence with another, and the split takes "
            f"{3 * held_out:,}. Name the whole export."
        )
    taken = set(alone)  # the last third is in no split
    return {
        "train": [row for index, group in enumerate(groups) if index not in taken for row in group],
        "dev": [groups[index][0] for index in alone[:held_out]],
        "test": [groups[index][0] for index in alone[held_out : 2 * held_out]],
    }


def _groups(rows: list[Row]) -> list[list[Row]]:
    """Rows that are linked by a chain of shared sentences, in the export's order."""
    parents = list(range(len(rows)))

    def root(index: int) -> int:
        while parents[index] != index:
            parents[index] = parents[parents[index]]
            index = parents[index]
        return index

    first_with: dict[tuple[int, str], int] = {}
    for index, row in enumerate(rows):
        for side in (0, 1):
            earlier = first_with.setdefault((side, re.sub(r"\W", "", row[side].lower())), index)
            parents[root(index)] = root(earlier)
    groups: dict[int, list[Row]] = {}
    for index, row in enumerate(rows):
        groups.setdefault(root(index), []).append(row)
    return list(groups.values())


if __name__ == "__main__":
    run_alone(split_tatoeba)
