"""Pairs from two files with one sentence a line."""

import logging
import re
from collections.abc import Iterator
from itertools import chain, zip_longest

from nmt.corpus.labels import naming, read_label
from nmt.corpus.scripts import Scripts
from nmt.corpus.tables import RawPair, take_head
from nmt.errors import UserError
from nmt.files.archives import File
from nmt.files.lines import read_lines

_log = logging.getLogger("nmt")


def aligned_pairs(files: list[File], scripts: Scripts, encoding: str | None) -> Iterator[RawPair]:
    lines = zip_longest(*(read_lines(file, scripts.languages, encoding) for file in files))
    head = take_head(lines, lambda pair: len(pair[0] or "") + len(pair[1] or ""))
    reverse = scripts.are_reversed((first or "", second or "") for first, second in head)
    if reverse is None:
        reverse = files_by_suffix(files, scripts) == files[::-1] != files
    if reverse:
        _log.info(f"Read {files[1]} as {scripts.languages[0]}, though it is named second.")
    counts = [0, 0]
    rest = chain(head, lines)
    for number, (first, second) in enumerate(rest, 1):
        if first is None or second is None:
            # Blank lines at the end of one file shift nothing.
            longer = int(first is None)
            tail = enumerate(chain([(first, second)], rest), number)
            counts[1 - longer] = number - 1
            counts[longer] = max((n for n, pair in tail if pair[longer].strip()), default=0)
            if counts[longer]:
                raise UserError(
                    f"{files[0]} has {counts[0]:,} lines but {files[1]} has {counts[1]:,}. "
                    "Aligned files need the same number of lines: find the missing or extra one."
                )
            return
        yield (second, first, number) if reverse else (first, second, number)


def files_by_suffix(files: list[File], scripts: Scripts) -> list[File] | None:
    """The source and target files, if their names end like `train.en` or `dev_zh.txt`."""
    stems = [re.sub(r"(\.txt)?(\.gz)?$", "", file.name.lower(), count=1) for file in files]
    endings = [re.split("[._]", stem)[-1] for stem in stems]
    labels = [read_label(ending, scripts.languages) for ending in endings]
    places = [naming(labels, language) for language in scripts.languages]
    if len(places[0]) == len(places[1]) == 1 and places[0] != places[1]:
        return [files[found[0]] for found in places]
    return None
