"""The charts of an evaluation's figures, each a standalone SVG."""

from collections.abc import Mapping
from typing import Any

from nmt.evaluation.analysis import Figures
from nmt.report.charts import Series, line_chart

_MOST_BANDS = 3  # more would hide one another
_CURVE_POINTS = 400
_CURVES = {"loss": "Training loss", "dev_bleu": "Dev BLEU, greedy"}


def span_of(bucket: Mapping[str, Any]) -> str:
    first, last = bucket["from"], bucket["to"]
    return f"{first}+" if last is None else f"{first}" if first == last else f"{first}–{last}"


def length_chart(figures: Figures) -> str:
    """BLEU by length, with the 95% intervals and the number of sentences at each length."""
    systems = figures["systems"]
    series = [
        Series(
            system["name"],
            style,
            list(enumerate(bucket["bleu"] for bucket in system["by_length"])),
            [each["bleu_interval"] for each in system["by_length"] if len(systems) <= _MOST_BANDS],
        )
        for style, system in enumerate(systems)
    ]
    labels = [(span_of(each), f"n={each['lines']:,}") for each in systems[0]["by_length"]]
    return line_chart(series, f"Length in {figures['length_of']}", "BLEU", labels)


def frequency_chart(figures: Figures) -> str | None:
    """None if the references hold no word."""
    systems = figures["systems"]
    series = [
        Series(system["name"], style, list(enumerate(b["f1"] for b in system["by_frequency"])))
        for style, system in enumerate(systems)
    ]
    labels = [(span_of(each), f"n={each['words']:,}") for each in systems[0]["by_frequency"]]
    title = f"Occurrences in the {figures['frequency_in']}"
    return line_chart(series, title, "Word accuracy (F1)", labels) if labels else None


def curve_charts(figures: Figures) -> list[str]:
    """The loss and the dev BLEU of the systems that have curves."""
    charts = []
    for key, title in _CURVES.items():
        series = []
        for style, system in enumerate(figures["systems"]):
            if points := [(each["step"], each[key]) for each in system["curves"] if key in each]:
                stride = -(-len(points) // _CURVE_POINTS)
                series.append(Series(system["name"], style, points[::-stride][::-1]))
        if series:
            charts.append(line_chart(series, "Step", title, has_legend=len(series) > 1))
    return charts
