"""Attention as an SVG heat map: a column for each source unit, and a row for each target unit."""

from collections.abc import Sequence
from html import escape
from math import ceil, sqrt
from typing import TYPE_CHECKING

from rich.cells import cell_len, set_cell_size

if TYPE_CHECKING:
    from nmt.translator import Alignment

_CELL = 24
_GAP = 8
_LETTER_WIDTH = 8.5  # of a narrow character: generous, since the reader's fonts decide
_LONGEST_LABEL = 24
_FAINTEST = 0.02
# Latin fonts come first, and each system has one of the Chinese ones.
_FONTS = (
    "'Segoe UI', 'Helvetica Neue', Arial, 'Noto Sans CJK SC', 'PingFang SC', "
    "'Microsoft YaHei', sans-serif"
)


def label(unit: str) -> str:
    """A unit's text, short enough for an axis, with nothing that XML or a terminal would obey."""
    text = "".join(c if c.isprintable() else " " for c in unit).strip()
    if cell_len(text) > _LONGEST_LABEL:
        return set_cell_size(text, _LONGEST_LABEL - 3).rstrip() + "..."
    return text


def alignment_svg(*alignments: "Alignment") -> str:
    """One self-contained `<svg>`, with the sentences one under another."""
    maps, width, height = [], _CELL, 0
    for alignment in alignments:
        drawing, right, bottom = _heat_map(alignment)
        maps.append(f'<g transform="translate(0 {height})">{drawing}</g>')
        width, height = max(width, right), height + bottom
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{_FONTS}" font-size="14" role="img" '
        'aria-label="Attention: the source across, the translation down">'
        f'<rect width="{width}" height="{height}" fill="#fff"/>{"".join(maps)}</svg>'
    )


def _heat_map(alignment: "Alignment") -> tuple[str, int, int]:
    """The drawing, its width and its height."""
    columns, rows = list(map(label, alignment.source)), list(map(label, alignment.target))
    slant = _widest(columns) / sqrt(2)
    left, top = ceil(_widest(rows)) + 2 * _GAP, ceil(slant) + 3 * _GAP
    across, down = len(columns) * _CELL, len(rows) * _CELL
    middle = _CELL // 2

    parts = [f'<rect width="{across}" height="{down}" fill="#f3f6fa"/><g fill="#08418c">']
    parts += [
        f'<rect x="{column * _CELL}" y="{row * _CELL}" width="{_CELL}" height="{_CELL}" '
        f'fill-opacity="{weight:.2f}"><title>{weight:.0%}</title></rect>'
        for row, weights in enumerate(alignment.weights)
        for column, weight in enumerate(weights)
        if weight >= _FAINTEST
    ]
    lines = [f"M{x} 0v{down}" for x in range(_CELL, across, _CELL)]
    lines += [f"M0 {y}h{across}" for y in range(_CELL, down, _CELL)]
    parts.append(f'</g><path d="{"".join(lines)}" stroke="#fff"/><g fill="#1c2430">')
    parts += [
        f'<text transform="translate({column * _CELL + middle} -6) rotate(-45)">'
        f"{escape(text)}</text>"
        for column, text in enumerate(columns)
    ]
    parts += [
        f'<text x="-{_GAP}" y="{row * _CELL + middle + 5}" text-anchor="end">{escape(text)}</text>'
        for row, text in enumerate(rows)
    ]
    drawing = f'<g transform="translate({left} {top})">{"".join(parts)}</g></g>'
    return drawing, left + across + ceil(slant), top + down + _GAP


def _widest(labels: Sequence[str]) -> float:
    # A capital, as in WWW, can be half as wide again.
    widths = (cell_len(text) + sum(map(str.isupper, text)) / 2 for text in labels)
    return max(widths, default=0) * _LETTER_WIDTH
