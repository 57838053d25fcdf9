"""A line chart, as an SVG that stands alone or goes in a page."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from nmt.report.rendering import COLOURS, colour, render

_WIDTH, _LEFT, _RIGHT, _PLOT_HEIGHT = 480, 54, 464, 220
_ROW = 19  # of the legend, and of a tick's label
_FONT, _LETTER = 13, 7.2  # the size, and the width of an average letter
_KEY = 46  # the room for a legend entry's sample of its line, and the gap after the entry
_LONGEST_NAME = 52
_MOST_MARKERS = 30
_DASHES = ("none", "7 4", "2 3")


class Series(NamedTuple):
    name: str
    style: int  # a system keeps its colour from chart to chart
    points: Sequence[tuple[float, float]]
    band: Sequence[Sequence[float]] = ()  # the low and the high value at each point


class Scale(NamedTuple):
    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)


def line_chart(
    series: Sequence[Series],
    x_title: str,
    y_title: str,
    categories: Sequence[Sequence[str]] = (),
    has_legend: bool = True,
) -> str:
    """With `categories`, x counts them from 0, and each is the rows of its tick's label."""
    legend = _legend([each.name for each in series])
    top = _ROW + (legend[-1][2] if has_legend else 0)
    bottom = top + _PLOT_HEIGHT
    values = [y for each in series for _, y in each.points]
    y_ticks = _round_ticks(max(values + [high for each in series for _, high in each.band]))
    y = Scale(0, y_ticks[-1], bottom, top)
    if categories:
        x, x_ticks = Scale(-0.5, len(categories) - 0.5, _LEFT, _RIGHT), dict(enumerate(categories))
    else:
        steps = _round_ticks(max(at for each in series for at, _ in each.points))
        x = Scale(0, steps[-1], _LEFT, _RIGHT - 14)
        x_ticks = {int(at): [f"{at:,.0f}"] for at in steps}
    lines = [
        {
            "colour": colour(each.style),
            "dashes": _DASHES[each.style // len(COLOURS) % len(_DASHES)],
            "points": [(x(at), y(value)) for at, value in each.points],
            "band": [(x(at), y(value)) for at, value in _outline(each)],
            "has_markers": len(each.points) <= _MOST_MARKERS,
            "key": key,
        }
        for each, key in zip(series, legend, strict=True)
    ]
    return render(
        "chart.svg",
        font_size=_FONT,
        width=_WIDTH,
        height=bottom + _ROW * max(map(len, x_ticks.values())) + 34,
        left=_LEFT,
        right=_RIGHT,
        top=top,
        bottom=bottom,
        x_title=x_title,
        y_title=y_title,
        x_ticks=[(x(at), label) for at, label in x_ticks.items()],
        tick_size=_fitting_size([rows[0] for rows in x_ticks.values()]),
        y_ticks=[(y(at), f"{at:g}") for at in y_ticks],
        lines=lines,
        has_legend=has_legend,
    )


def _round_ticks(largest: float) -> list[float]:
    """From 0 to at least `largest`, in at most six steps of 1, 2 or 5 times a power of ten."""
    largest = max(largest, 1)
    power = 10 ** math.floor(math.log10(largest / 6))
    step = next(power * factor for factor in (1, 2, 5, 10) if 6 * power * factor >= largest)
    return [step * count for count in range(math.ceil(round(largest / step, 6)) + 1)]


def _fitting_size(labels: Sequence[str]) -> float:
    """The font size at which evenly spaced labels keep apart. A digit is 2/3 of it wide."""
    room = (_RIGHT - _LEFT) / len(labels)
    return round(min(_FONT, 1.5 * room / (max(map(len, labels)) + 0.5)), 1)


def _outline(series: Series) -> list[tuple[float, float]]:
    """Around the band: along its low values, and back along its high ones."""
    spans = [(at, *ends) for (at, _), ends in zip(series.points, series.band, strict=False)]
    return [(at, low) for at, low, _ in spans] + [(at, high) for at, _, high in spans[::-1]]


def _legend(names: Sequence[str]) -> list[tuple[str, float, float]]:
    """Each name and its place, flowing as words do. Paths differ at the end, so that is kept."""
    entries, x, y = [], float(_LEFT), float(_ROW)
    for name in names:
        tail = name[-_LONGEST_NAME:]
        while cell_len(tail) > _LONGEST_NAME:
            tail = tail[1:]
        width = _KEY + _LETTER * cell_len(tail)
        if x > _LEFT and x + width > _WIDTH:
            x, y = _LEFT, y + _ROW
        entries.append((name if tail == name else f"…{tail}", round(x, 1), y))
        x += width
    return entries
