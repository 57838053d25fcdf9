"""The stages. Each keeps its results in the system's folder, so that they can be run apart."""

import json
import time
from collections.abc import Callable, Mapping, Sequence
from statistics import median
from typing import NamedTuple

from benchmarks.peers.own import Nmt
from benchmarks.peers.system import SEARCHES, System
from benchmarks.process import note
from benchmarks.texts import load_lines
from nmt.evaluation.metrics import bleu

MODELS = "models"
TRAIN_SPEED = "train-speed"
SEARCH_SPEED = "search-speed"
TIME_TO_BLEU = "time-to-bleu"
STAGES = (MODELS, TRAIN_SPEED, SEARCH_SPEED, TIME_TO_BLEU)

# A peer that is this many times slower than another in everything is timed only once.
_OUT_OF_REACH = 1.5

Figures = dict[str, float]


class Result(NamedTuple):
    """What the latest run of a stage measured for one system."""

    rounds: list[Figures]
    started: str = ""  # equal for systems that took turns in one run

    def median(self, name: str) -> float | None:
        values = [figures[name] for figures in self.rounds if name in figures]
        return median(values) if values else None


def load(system: System, stage: str) -> Result:
    path = system.folder / f"{stage}.json"
    return Result(**json.loads(path.read_text("utf-8"))) if path.exists() else Result([])


def _save(system: System, stage: str, result: Result) -> None:
    latest = ", ".join(f"{name} {value:.5g}" for name, value in result.rounds[-1].items())
    note(f"{stage}, {system.name}: {latest}")
    (system.folder / f"{stage}.json").write_text(json.dumps(result._asdict()), "utf-8")


def _needs_model(system: System) -> bool:
    return not (isinstance(system, Nmt) and system.given_model)


def train_models(systems: Sequence[System], epochs: Mapping[str, float]) -> None:
    """Trains the models that are missing, or that were trained for other epochs than asked."""
    for system in systems:
        if isinstance(system, Nmt):
            system.prepare()
    for system in filter(_needs_model, systems):
        trained = load(system, MODELS).median("epochs")
        if trained is not None and epochs.get(system.name, trained) == trained:
            continue
        note(f"training {system.name}")
        (system.folder / f"{MODELS}.json").unlink(missing_ok=True)
        figures = system.train(epochs.get(system.name, system.epochs))._asdict()
        _save(system, MODELS, Result([figures]))


def time_training(systems: Sequence[System], rounds: int, seconds: float) -> None:
    def measure(system: System) -> Figures:
        return {"pairs": system.pairs_per_second(seconds)}

    _take_turns(TRAIN_SPEED, systems, rounds, measure)


def time_search(systems: Sequence[System], rounds: int) -> None:
    for system in filter(_needs_model, systems):
        if not load(system, MODELS).rounds:
            raise SystemExit(f"{system.name} has no model yet: run the {MODELS} stage first.")
    _take_turns(SEARCH_SPEED, systems, rounds, _search_figures)


def time_to_bleu(nmt: Nmt, eole: System, fractions: Sequence[float]) -> None:
    """Trains nmt for fractions of the time that eole's model takes at eole's measured rate."""
    epochs, rate = load(eole, MODELS).median("epochs"), load(eole, TRAIN_SPEED).median("pairs")
    if not (epochs and rate):
        raise SystemExit(f"Run the {MODELS} and {TRAIN_SPEED} stages for eole first.")
    eole_seconds = epochs * eole.corpus.sizes.pairs / rate
    runs = []
    for fraction in fractions:
        report = nmt.train_for(fraction * eole_seconds)
        figures = {"eole_seconds": eole_seconds, "seconds": report["seconds"]}
        runs.append(figures | {"epochs": report["epochs"], "bleu": report["test"]["beam"]["bleu"]})
        _save(nmt, TIME_TO_BLEU, Result(runs))


def _take_turns(
    stage: str, systems: Sequence[System], rounds: int, measure: Callable[[System], Figures]
) -> None:
    started = time.strftime("%Y-%m-%d %H:%M:%S")
    results = {system: Result([], started) for system in systems}
    for _ in range(rounds):
        for system in systems:
            results[system].rounds.append(measure(system))
            _save(system, stage, results[system])
        peers = [results[system].rounds[0] for system in results if not isinstance(system, Nmt)]
        systems = [
            system
            for system in systems
            if isinstance(system, Nmt) or could_be_fastest(results[system].rounds[0], peers)
        ]


def could_be_fastest(peer: Figures, peers: Sequence[Figures]) -> bool:
    def speed(figures: Figures, name: str) -> float:
        return 1 / figures[name] if name == "process" else figures[name]

    return any(
        speed(peer, name) * _OUT_OF_REACH >= max(speed(other, name) for other in peers)
        for name in ("pairs", "process", *(search.name for search in SEARCHES))
        if name in peer
    )


def _search_figures(system: System) -> Figures:
    corpus = system.corpus
    figures = system.describe_model() if isinstance(system, Nmt) else load(system, MODELS).rounds[0]
    for search, (seconds, texts) in zip(SEARCHES, system.search(), strict=True):
        references = load_lines(corpus.raw(search.split, corpus.tgt))
        figures[search.name] = len(references) / seconds
        figures[f"{search.name}_bleu"] = bleu(texts, [references], corpus.tgt)
        figures[f"{search.name}_length"] = len("".join(texts)) / len("".join(references))
    return figures | {"process": system.whole_process_seconds()}
