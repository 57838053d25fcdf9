"""The table, from whatever results the stages have left."""

from collections.abc import Mapping, Sequence

from benchmarks.peers.stages import MODELS, SEARCH_SPEED, TIME_TO_BLEU, TRAIN_SPEED, Result
from benchmarks.peers.system import SEARCHES
from benchmarks.tables import MISSING, figure, markdown, ratio, with_bleu

Stages = Mapping[str, Result]

_HEADER = (
    "system",
    "million parameters",
    "epochs",
    "training, pairs/s",
    "beam 5, sentences/s (BLEU)",
    "greedy (BLEU)",
    "one at a time (BLEU)",
    "whole process, s",
    "output length / reference: beam, greedy",
)
_RATES = [(TRAIN_SPEED, "pairs"), *((SEARCH_SPEED, search.name) for search in SEARCHES)]


def comparison(own: Stages, peers: Mapping[str, Stages], eole: Stages) -> str:
    measured = {
        title: stages
        for title, stages in {**peers, "nmt": own}.items()
        if any(result.rounds for result in stages.values())
    }
    rows = [_row(title, stages) for title, stages in measured.items()]
    if "nmt" in measured and len(measured) > 1:
        rows.append(_ratios(own, list(peers.values())))
    parts = [markdown(_HEADER, rows)]
    parts += filter(None, (_method(stage, measured) for stage in (TRAIN_SPEED, SEARCH_SPEED)))
    if own[TIME_TO_BLEU].rounds:
        parts.append(_time_to_bleu(own[TIME_TO_BLEU], eole[SEARCH_SPEED].median("beam_bleu")))
    return "\n\n".join(parts)


def _row(title: str, stages: Stages) -> list[str]:
    speed = stages[SEARCH_SPEED]
    model = speed if speed.rounds else stages[MODELS]
    parameters, epochs = model.median("parameters"), model.median("epochs")
    return [
        title,
        figure(parameters and parameters / 1e6),
        f"{epochs:.3g}" if epochs else MISSING,
        figure(stages[TRAIN_SPEED].median("pairs")),
        *(with_bleu(speed.median(s.name), speed.median(f"{s.name}_bleu")) for s in SEARCHES),
        figure(speed.median("process")),
        ", ".join(figure(speed.median(f"{name}_length")) for name in ("beam", "greedy")),
    ]


def _ratios(own: Stages, peers: Sequence[Stages]) -> list[str]:
    """Against the peers that took turns with nmt: a machine's speed drifts between runs."""

    def theirs(stage: str, name: str) -> list[float]:
        same_run = (peer[stage] for peer in peers if peer[stage].started == own[stage].started)
        return [value for result in same_run if (value := result.median(name))]

    rates = [
        ratio(own[stage].median(name), max(theirs(stage, name), default=None))
        for stage, name in _RATES
    ]
    quickest = min(theirs(SEARCH_SPEED, "process"), default=None)
    process = ratio(own[SEARCH_SPEED].median("process"), quickest)
    return ["nmt / fastest peer", "", "", *rates, process, ""]


def _method(stage: str, systems: Mapping[str, Stages]) -> str:
    """Says which systems took turns, since only those compare well."""
    runs: dict[str, list[str]] = {}
    for title, stages in systems.items():
        if rounds := len(stages[stage].rounds):
            runs.setdefault(stages[stage].started, []).append(f"{title} x{rounds}")
    return "\n".join(
        f"- {stage}, medians of turns taken from {started}: {', '.join(titles)}"
        for started, titles in runs.items()
    )


def _time_to_bleu(result: Result, eole_bleu: float | None) -> str:
    header = ("nmt's training, s", "eole's, s", "nmt / eole", "epochs", "nmt's BLEU", "eole's")
    rows = [
        [
            figure(run["seconds"]),
            figure(run["eole_seconds"]),
            ratio(run["seconds"], run["eole_seconds"]),
            figure(run["epochs"]),
            f"{run['bleu']:.1f}",
            MISSING if eole_bleu is None else f"{eole_bleu:.1f}",
        ]
        for run in result.rounds
    ]
    return markdown(header, rows)
