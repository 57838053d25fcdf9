"""nmt itself, with its default settings."""

from functools import cache
from pathlib import Path
from typing import Any

from benchmarks import ours
from benchmarks.peers.corpus import Corpus
from benchmarks.peers.system import SEARCHES, Search, Searched, System, Trained
from benchmarks.process import Command, run
from benchmarks.texts import load_lines

# Dev and test. A run that only measures the rate need not end with a long report.
_WHOLE, _BRIEF = ("dev", "some-test"), ("few-dev", "one-test")


class Nmt(System):
    name = title = "nmt"
    epochs = 6.0

    def __init__(
        self, corpus: Corpus, threads: int, settings: Command, given_model: Path | None
    ) -> None:
        super().__init__(corpus, threads)
        self.settings = settings
        self.given_model = given_model
        self._data = cache(self._prepare)

    @property
    def model(self) -> Path:
        return self.given_model or super().model

    def describe_model(self) -> dict[str, float]:
        report = ours.load_report(self.model)
        return {name: report[name] for name in Trained._fields if name in report}

    def prepare(self) -> None:
        """Ahead of the timed stages, which would otherwise wait for it."""
        self._data(*_WHOLE)
        self._data(*_BRIEF)

    def train(self, epochs: float) -> Trained:
        # Never `self.model`: training empties its folder, and a given model is the user's.
        report = self._train(super().model, _WHOLE, ["--epochs", f"{epochs:g}"])
        return Trained(report["epochs"], report["parameters"])

    def train_for(self, seconds: float, held_out: tuple[str, str] = _WHOLE) -> dict[str, Any]:
        return self._train(self.folder / "timed", held_out, ["--minutes", seconds / 60])

    def pairs_per_second(self, seconds: float) -> float:
        return self.train_for(seconds, _BRIEF)["pairs_per_second"]

    def search(self) -> list[Searched]:
        return [self._search(search) for search in SEARCHES]

    def whole_process_seconds(self) -> float:
        source = self.corpus.raw("one-test", self.corpus.src)
        return run([*ours.TRANSLATE, "--model", self.model, *self._device], stdin=source).seconds

    def _search(self, search: Search) -> Searched:
        output = self.folder / f"{search.split}.{search.beam}.txt"
        texts = [self.corpus.raw(each, self.corpus.src) for each in (search.warm_up, search.split)]
        command = [*ours.API, self.model, *texts, "--output", output]
        command += ["--beam", search.beam, "--threads", self.threads]
        finished = run(command + ["--one-at-a-time"] * search.one_at_a_time)
        return Searched(ours.printed_figures(finished)["warm"], load_lines(output))

    def _train(self, out: Path, held_out: tuple[str, str], budget: Command) -> dict[str, Any]:
        data = self._data(*held_out)
        return ours.train(out, [*self.settings, "--data", data, *budget, *self._device])

    @property
    def _device(self) -> Command:
        return ["--device", "cpu", "--threads", self.threads]

    def _prepare(self, dev: str, test: str) -> Path:
        corpus, out = self.corpus, self.folder / f"data-{test}"
        flags = ["--src", corpus.src, "--tgt", corpus.tgt, "--out", out]
        for flag, split in {"--train": "train", "--dev": dev, "--test": test}.items():
            flags += [flag, f"{corpus.raw(split, corpus.src)},{corpus.raw(split, corpus.tgt)}"]
        run([*ours.NMT, "prepare", *self.settings, *flags])
        return out
