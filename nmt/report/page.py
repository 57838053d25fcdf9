"""The report: one HTML file that needs no other, and no network."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from nmt.evaluation.analysis import Analysis
from nmt.evaluation.words import unit_of
from nmt.files.atomic import write_text
from nmt.report.alignment import alignment_svg
from nmt.report.plots import curve_charts, frequency_chart, length_chart, span_of
from nmt.report.rendering import render
from nmt.report.sentences import sentence_rows

_METRICS = {"bleu": "BLEU", "chrf": "chrF", "ter": "TER"}
_FAULTS = {
    "cut_off": "cut off",
    "repeating": "repeating",
    "empty": "empty",
    "in_training": "in training data",
}


def write_report(
    path: Path,
    analysis: Analysis,
    title: str = "Translation report",
    notes: Sequence[str] = (),
    tables: Mapping[str, Sequence[Sequence[str]]] | None = None,
) -> None:
    """`notes` go under the title, and then `tables`: by heading, each with its header row first."""
    figures = analysis.figures
    page = render(
        "page.html",
        title=title,
        notes=notes,
        tables=tables or {},
        figures=figures,
        metrics={key: name for key, name in _METRICS.items() if key in figures["systems"][0]},
        faults=_FAULTS,
        unit=unit_of(figures["tgt"]),
        span_of=span_of,
        length_chart=length_chart(figures),
        frequency_chart=frequency_chart(figures),
        curve_charts=curve_charts(figures),
        heat_maps=[
            (style, system.name, [alignment_svg(each) for each in system.alignments])
            for style, system in enumerate(analysis.systems)
            if system.alignments
        ],
        rows=sentence_rows(analysis),
    )
    write_text(path, page)
