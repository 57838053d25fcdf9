"""Where the model looked, in the terminal and in an SVG file."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text

from nmt.cli.console import stderr
from nmt.errors import UserError
from nmt.files.atomic import write_text
from nmt.limits import MAX_DRAWN_SENTENCES
from nmt.report.alignment import alignment_svg, label

if TYPE_CHECKING:
    from nmt.translator import Alignment

_NARROWEST = len("100")
_FAINTEST = 0.05
_SHADES = ["dim", "", "bright_white on blue", "bold black on bright_cyan"]


def show_alignments(alignments: Iterable["Alignment"]) -> None:
    """On stderr, since stdout holds translations only."""
    for alignment in alignments:
        stderr().print(Text("\n").join(grid(alignment, stderr().width)), soft_wrap=True)


def grid(alignment: "Alignment", width: int) -> Iterator[Text]:
    """Lines of percentages under the source's units, in as many blocks as `width` needs.

    Digits and not shaded blocks, which Chinese consoles draw twice as wide.
    """
    columns, rows = list(map(label, alignment.source)), list(map(label, alignment.target))
    margin = max(map(cell_len, rows))
    widths = [max(cell_len(text), _NARROWEST) for text in columns]
    for block in _blocks(widths, width - margin):
        yield Text(" " * margin + "".join(f" {_right(columns[i], widths[i])}" for i in block))
        for name, weights in zip(rows, alignment.weights, strict=True):
            cells = [_cell(weights[i], widths[i]) for i in block]
            yield Text(" ").join([Text(_right(name, margin)), *cells])
        yield Text()


def _blocks(widths: list[int], room: int) -> Iterator[range]:
    start, used = 0, 0
    for at, width in enumerate(widths):
        if used and used + 1 + width >= room:
            yield range(start, at)
            start, used = at, 0
        used += 1 + width
    yield range(start, len(widths))


def _cell(weight: float, width: int) -> Text:
    if weight < _FAINTEST:
        return Text(".".rjust(width), _SHADES[0])
    return Text(f"{100 * weight:{width}.0f}", _SHADES[1 + (weight >= 0.25) + (weight >= 0.6)])


def _right(text: str, width: int) -> str:
    return " " * (width - cell_len(text)) + text


def check_svg_name(path: Path) -> None:
    """Which also keeps a slip, such as a sentence or a corpus after --svg, from being written."""
    if path.suffix.lower() != ".svg":
        raise UserError(f"The picture's name must end in .svg, and {path} does not.")


def check_drawable(sentences: int) -> None:
    if sentences > MAX_DRAWN_SENTENCES:
        raise UserError(
            f"A picture holds at most {MAX_DRAWN_SENTENCES} sentences. Give fewer, or use "
            "--format jsonl --alignments."
        )


def save_alignments(path: Path, alignments: Sequence["Alignment"]) -> None:
    if not alignments:
        raise UserError(f"There is nothing to draw in {path}: the text has no words to translate.")
    check_drawable(len(alignments))
    write_text(path, alignment_svg(*alignments) + "\n")
