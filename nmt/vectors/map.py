"""A map of words on their first two principal components, as one self-contained SVG."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import islice
from math import cos, sin
from typing import NamedTuple
from unicodedata import east_asian_width

import numpy as np

from nmt.vectors.space import Vectors, principal_components

MAX_WORDS = 150

_SIZE = np.array([1200, 800])
_MARGIN = 70
_FONT_SIZE = 14
_MAX_LABEL = 24
_FONTS = "system-ui, 'Microsoft YaHei', 'PingFang SC', 'Noto Sans CJK SC', sans-serif"
_COLOURS = "#1f4e79", "#b3440a", "#1b6e4b", "#7b3294", "#8a6d00", "#b0175c", "#00707c", "#444444"


class _Box(NamedTuple):
    x: float  # of its centre
    y: float
    width: float
    height: float

    def overlaps(self, other: "_Box") -> bool:
        return (
            2 * abs(self.x - other.x) < self.width + other.width
            and 2 * abs(self.y - other.y) < self.height + other.height
        )


def common_words(vectors: Vectors) -> list[str]:
    words = (word for word in vectors.words if any(map(str.isalpha, word)))
    return list(islice(words, MAX_WORDS)) or vectors.words[:MAX_WORDS]


def map_svg(vectors: Vectors, groups: Sequence[Sequence[str]]) -> str:
    """Each group of words has a colour. A word in two of them takes the first's."""
    colours: dict[str, str] = {}
    for index, group in enumerate(groups):
        for word in group:
            colours.setdefault(word, _COLOURS[index % len(_COLOURS)])
    points = _points(vectors.directions[np.array(list(map(vectors.row, colours)))])
    taken = [_Box(x, y, 6, 6) for x, y in points]
    leaders, marks = [], []
    for (word, colour), (x, y) in zip(colours.items(), points, strict=True):
        label = _label(word)
        places = list(_places(x, y, _text_width(label)))
        box = next((box for box in places if not any(map(box.overlaps, taken))), places[0])
        taken.append(box)
        edge = np.clip(x, box.x - box.width / 2, box.x + box.width / 2)
        leaders.append(f"M{x:.1f} {y:.1f}L{edge:.1f} {box.y:.1f}")
        marks.append(
            f'<g fill="{colour}"><circle cx="{x:.1f}" cy="{y:.1f}" r="2.5"/>'
            f'<text x="{box.x:.1f}" y="{box.y:.1f}" dy=".35em">{escape(label)}</text></g>\n'
        )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_SIZE[0]} {_SIZE[1]}" '
        f'font-family="{_FONTS}" font-size="{_FONT_SIZE}" text-anchor="middle">\n'
        "<title>Word vectors on their first two principal components</title>\n"
        '<rect width="100%" height="100%" fill="white"/>\n'
        f'<path d="{"".join(leaders)}" stroke="#ccc" fill="none"/>\n{"".join(marks)}</svg>\n'
    )


def _points(directions: np.ndarray) -> list[list[float]]:
    components = principal_components(directions, 2)
    plane = np.pad(components, ((0, 0), (0, 2 - components.shape[1])))
    middle = (plane.min(axis=0) + plane.max(axis=0)) / 2
    scale = (_SIZE - 2 * _MARGIN) / np.maximum(np.ptp(plane, axis=0), 1e-6)
    return ((plane - middle) * scale + _SIZE / 2).tolist()


def _places(x: float, y: float, width: float) -> Iterator[_Box]:
    """Where a label could go on the page, in a spiral from beside its point."""
    height = _FONT_SIZE + 3
    for turn in range(400):
        angle, distance = turn * 2.4, 5 + turn / 2
        across, down = cos(angle) * (distance + width / 2), sin(angle) * (distance + height / 2)
        box = _Box(x + across, y + down, width, height)
        if width < 2 * box.x < 2 * _SIZE[0] - width and height < box.y < _SIZE[1] - height:
            yield box


def _label(word: str) -> str:
    """XML cannot hold a control character, even escaped."""
    shown = "".join(character if character.isprintable() else "\ufffd" for character in word)
    return shown if len(shown) <= _MAX_LABEL else shown[: _MAX_LABEL - 1] + "…"


def _text_width(label: str) -> float:
    ems = (1 if east_asian_width(c) in ("W", "F") or c in "mwMW" else 0.62 for c in label)
    return _FONT_SIZE * sum(ems) + 4
