"""A comparison's report: a table over all seeds, and the evaluation page for the first."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from nmt.config.request import Request
from nmt.corpus.prepared import PreparedData
from nmt.evaluation.analysis import Figures, analyse
from nmt.report.page import write_report
from nmt.training.compare.scoring import Scored
from nmt.training.compare.variants import Variant
from nmt.training.report import PAGE, write_figures

FORMAT = 1

_SCORES = ("dev_greedy", "dev_beam", "test_greedy", "test_beam")
_COSTS = {
    "parameters": "parameters",
    "steps": "updates",
    "seconds": "training s",
    "pairs_per_second": "pairs/s",
    "lines_per_second": "beam lines/s",
}


def write_summary(
    out: Path,
    variants: Sequence[Variant],
    data: PreparedData,
    scored: Sequence[Sequence[Scored]],
    request: Request,
) -> Figures:
    """`scored` has a row for each variant, and a column for each seed."""
    systems = [system for first, *_ in scored for system in (first.greedy, first.beam)]
    # Each variant against the first, in the same search, and then each beam against its greedy.
    pairs = [(index % 2, index) for index in range(2, len(systems))]
    pairs += [(index, index + 1) for index in range(0, len(systems), 2)]
    test, src, tgt = data.test, data.settings.src, data.settings.tgt
    analysis = analyse(systems, test.sources, [test.references], src, tgt, pairs=pairs)

    figures = {
        "format": FORMAT,
        "beam": request.beam,
        "split": request.split,
        "variants": list(map(_over_seeds, variants, scored)),
        **analysis.figures,
    }
    page_notes = notes(figures)
    if len(scored[0]) > 1:
        page_notes.append(f"All but the first table is of seed {scored[0][0].figures['seed']}.")
    title = f"Comparison, {src} to {tgt}"
    write_report(out / PAGE, analysis, title, page_notes, {"Variants": table(figures)})
    write_figures(out, figures)
    return figures


def table(figures: Figures) -> list[list[str]]:
    """The header row, and a row for each variant."""
    scores = [key.replace("_beam", f" beam {figures['beam']}").replace("_", " ") for key in _SCORES]
    return [["variant", *scores, *_COSTS.values()]] + [
        [
            variant["name"],
            *(_with_spread(variant[key]) for key in _SCORES),
            *(f"{variant[key]['mean']:,.0f}" for key in _COSTS),
        ]
        for variant in figures["variants"]
    ]


def notes(figures: Figures) -> list[str]:
    runs = [variant["runs"] for variant in figures["variants"]]
    seeds = ", ".join(str(run["seed"]) for run in runs[0])
    found = [
        f"BLEU is the mean ± the standard deviation over seeds {seeds}."
        if len(runs[0]) > 1
        else f"BLEU is of seed {seeds} alone, and another seed would give other scores."
    ]
    if any(len({run["steps"] for run in seed}) > 1 for seed in zip(*runs, strict=True)):
        found.append("The variants made different numbers of updates.")
    if not figures["split"]:
        found.append("Each line was translated whole.")
    hardware = dict.fromkeys(run["hardware"] for each in runs for run in each)
    return [*found, f"Trained on {'; '.join(hardware)}."]


def _over_seeds(variant: Variant, scored: Sequence[Scored]) -> Figures:
    runs = [each.figures for each in scored]
    summary: Figures = {"name": variant.name, "folder": variant.folder}
    for key in (*_SCORES, *_COSTS):
        values = [run[key] for run in runs]
        summary[key] = {"mean": fmean(values), "spread": stdev(values) if runs[1:] else None}
    return summary | {"runs": runs}


def _with_spread(score: Mapping[str, Any]) -> str:
    return f"{score['mean']:.1f}" + ("" if score["spread"] is None else f" ± {score['spread']:.1f}")
