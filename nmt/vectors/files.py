"""Vector files: GloVe, word2vec as text or binary, and fastText's .vec and .bin."""

import logging
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path

import numpy as np

from nmt.errors import UserError
from nmt.extras import require
from nmt.files.archives import BLOCK_BYTES, read_blocks
from nmt.files.atomic import atomic_writer
from nmt.files.lines import read_lines
from nmt.limits import MAX_VECTOR_WIDTH
from nmt.vectors.space import Vectors, spellings

# Files list the commonest words first. Later ones are mostly misspellings, and take gigabytes.
COMMON_WORDS = 200_000

Entries = Iterator[tuple[str, np.ndarray]]
Filter = Callable[[int, str], bool]  # whether to keep the word that has this rank

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_HEADER = re.compile(r"\s*([0-9]{1,12})[ \t]+([0-9]{1,12})\s*")
_NUMBERS = re.compile(r"(?:[ \t]++[-+]?+\.?+[0-9][-+.0-9eE]*+){2,}+\s*+$")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_FORMAT = "Each line of a vector file is a word and then its numbers, with spaces between."


def read_vectors(
    path: Path, wanted: Collection[str] = (), first: int = COMMON_WORDS, language: str = "zh"
) -> Vectors:
    """The `first` words and the `wanted` ones, streamed. `language` hints at the encoding."""
    forms = {form for word in wanted for form in spellings(word)}

    def keep(rank: int, word: str) -> bool:
        return rank < first or word in forms

    head = _head(path)
    if head.startswith(_FASTTEXT_MAGIC):
        entries = _fasttext_entries(path, keep)
    elif shape := _binary_shape(head):
        entries = _binary_entries(path, keep, *shape)
    else:
        entries = _text_entries(path, keep, language)
    rows: dict[str, np.ndarray] = {}
    for word, vector in entries:
        if not (np.abs(vector) < 1e15).all():  # squares must fit in a float32
            raise UserError(f"{path}: the vector of {word!r} is not finite. Make the file again.")
        rows.setdefault(word, vector)
    return Vectors(list(rows), np.array(list(rows.values()) or np.empty((0, 1)), np.float32))


def write_vectors(path: Path, vectors: Vectors) -> None:
    """In word2vec's text format, which every tool reads."""
    count, width = vectors.matrix.shape
    numbers = " %.6g" * width
    with atomic_writer(path) as file:
        file.write(f"{count} {width}\n".encode())
        for word, vector in zip(vectors.words, vectors.matrix, strict=True):
            file.write(f"{word}{numbers % tuple(vector.tolist())}\n".encode())


def is_vector_file(path: Path) -> bool:
    """Judged by how it starts, since `.txt` and `.bin` say nothing."""
    head = _head(path)
    if head.startswith(_FASTTEXT_MAGIC) or _binary_shape(head):
        return True
    lines = islice(filter(str.strip, read_lines(path, ["zh"])), 3)
    rows = [line for line in lines if not _HEADER.fullmatch(line)]
    return bool(rows) and all(map(_is_text_row, rows))


def _head(path: Path) -> bytes:
    if path.is_fifo():
        raise UserError(f"{path} is a pipe, and vectors are read twice. Save them to a file.")
    with closing(read_blocks(path)) as blocks:  # type: ignore[type-var]
        return next(blocks, b"")


def _is_text_row(line: str) -> bool:
    return bool(_NUMBERS.match(re.sub(r"^[ \t]*[^ \t]*", "", line)))


def _binary_shape(head: bytes) -> tuple[int, int] | None:
    """The count and width, if this is how a binary file starts. Text has the same header."""
    title, _, body = head.partition(b"\n")
    header = _HEADER.fullmatch(title.decode("latin-1"))
    is_text = _is_text_row(body.partition(b"\n")[0].decode("latin-1"))
    if header and not is_text and _CONTROL_BYTE.search(body):
        return int(header[1]), int(header[2])
    return None


def _text_entries(path: Path, keep: Filter, language: str) -> Entries:
    lines = (row for row in enumerate(read_lines(path, [language]), 1) if row[1].strip())
    number, line = next(lines, (0, ""))
    if header := _HEADER.fullmatch(line):
        count, width = int(header[1]), int(header[2])
    elif _is_text_row(line):
        count, width = 0, len(re.split("[ \t]+", line.strip(" \t"))) - 1
        lines = chain([(number, line)], lines)  # type: ignore[assignment]
    else:
        raise UserError(f"{path} does not start with a word vector. {_FORMAT}")
    _check_width(path, width)
    rank = -1
    for rank, (number, line) in enumerate(lines):
        word, _, rest = line.replace("\t", " ").lstrip(" ").partition(" ")
        # Parsing is the slow part, so the other lines are skipped. The first shows a wrong file.
        if keep(rank, word) or rank == 0:
            try:
                word, vector = _parse(word, rest.split(), width)
            except ValueError:
                raise UserError(
                    f"{path}, line {number}: not a word and {width} numbers. {_FORMAT}"
                ) from None
            if keep(rank, word):
                yield word, vector
    if rank < 0:
        raise UserError(f"{path} holds no vectors. {_FORMAT}")
    if rank + 1 < count:  # people shorten these files with `head`, so it may be meant
        logging.getLogger("nmt").warning(
            f"{path} announces {count:,} words but holds {rank + 1:,}. Was it cut short?"
        )


def _parse(word: str, fields: list[str], width: int) -> tuple[str, np.ndarray]:
    """GloVe has a few words with spaces in them, such as `. . .`."""
    more_words, numbers = fields[:-width], fields[-width:]
    if len(numbers) < width or (more_words and _is_text_row(f"_ {more_words[-1]} 0")):
        raise ValueError
    return " ".join([word, *more_words]), np.array(numbers, np.float64).clip(-1e30, 1e30).astype(
        "f"
    )


def _binary_entries(path: Path, keep: Filter, count: int, width: int) -> Entries:
    """After the header, each entry is a word, a space and the floats. A line end may follow."""
    _check_width(path, width)
    blocks = read_blocks(path)
    data = next(blocks)
    start = data.index(b"\n") + 1
    for rank in range(count):
        while (space := data.find(b" ", start)) < 0 or len(data) <= space + 4 * width:
            block = next(blocks, b"")
            if not block or len(data) - start > BLOCK_BYTES:
                raise UserError(
                    f"{path} is damaged or cut short at word {rank + 1:,} of {count:,}. "
                    "Download or save it again."
                )
            data, start = data[start:] + block, 0
        # The original tool cuts a long word, even in the middle of a character.
        word = data[start:space].lstrip(b"\n").decode(errors="replace")
        if keep(rank, word):
            yield word, np.frombuffer(data, "<f4", width, space + 1).copy()
        start = space + 1 + 4 * width


def _fasttext_entries(path: Path, keep: Filter) -> Entries:
    fasttext = require("gensim.models.fasttext", "vectors", f"Reading the fastText model {path}")
    try:
        model = fasttext.load_facebook_vectors(str(path.resolve()))
    except Exception as error:  # gensim has no error type of its own for a damaged file
        raise UserError(
            f"{path} cannot be read as a fastText model ({error}). Use its .vec file."
        ) from error
    for rank, word in enumerate(model.index_to_key):
        if keep(rank, word):
            yield word, model.vectors[rank]


def _check_width(path: Path, width: int) -> None:
    if not 2 <= width <= MAX_VECTOR_WIDTH:
        raise UserError(
            f"{path} has vectors of {width:,} numbers. The limits are 2 and {MAX_VECTOR_WIDTH:,}."
        )
