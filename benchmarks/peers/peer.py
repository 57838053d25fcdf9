"""What the four peers share: they are configured by a file, read pieces, and time themselves."""

import json
import math
import os
import re
import shutil
import time
from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from statistics import fmean, harmonic_mean
from typing import Any, ClassVar, NamedTuple

import yaml

from benchmarks.peers import repeat
from benchmarks.peers.corpus import Corpus, join_pieces
from benchmarks.peers.install import install
from benchmarks.peers.system import SEARCHES, Searched, System, Trained
from benchmarks.process import Command, CommandFailed, Finished, run
from benchmarks.texts import load_lines

WIDTH = 256
BATCH_TARGET_TOKENS = 2000
_ENDLESS = 10**6


class Job(NamedTuple):
    source: Path
    output: Path
    beam: int
    batch: int


class Peer(System):
    epochs = 2.0
    entry_point: ClassVar[str]  # the module whose `main` translates
    rate_pattern: ClassVar[str]  # finds target tokens a second in a line of the training log
    search_batch: ClassVar[int]  # in sentences of eight pieces

    def __init__(self, corpus: Corpus, threads: int, length_limit: float) -> None:
        super().__init__(corpus, threads)
        self.length_limit = length_limit

    @abstractmethod
    def train_command(self, folder: Path, steps: int) -> Command:
        """Writes a config in `folder`, and returns the command that trains by it."""

    @abstractmethod
    def translate_arguments(self, job: Job) -> Command: ...

    @abstractmethod
    def search_seconds(self, log: str, outputs: list[str]) -> float:
        """The peer's own figure: decoding alone, without loading the model."""

    @abstractmethod
    def count_parameters(self, log: str) -> int: ...

    def train(self, epochs: float) -> Trained:
        steps = math.ceil(epochs * self.corpus.sizes.pairs / self.batch_pairs)
        return Trained(epochs, self.count_parameters(self._train(self.model, steps)))

    def pairs_per_second(self, seconds: float) -> float:
        reports: list[float] = []

        def long_enough(line: str) -> bool:
            if re.search(self.rate_pattern, line):
                reports.append(time.monotonic())
            return len(reports) > 1 and reports[-1] - reports[0] >= seconds

        log = self._train(self.folder / "timed", _ENDLESS, long_enough)
        # Batches of like length hold very unlike numbers of pairs, so a short run counts tokens.
        return tokens_per_second(log, self.rate_pattern) / self.corpus.sizes.target_length

    def search(self) -> list[Searched]:
        jobs = [
            self.job(split, search.beam, search.one_at_a_time)
            for search in SEARCHES
            for split in (search.warm_up, search.split)
        ]
        logs = self.translate(jobs).log.split(repeat.SEPARATOR)
        return [self.searched(jobs[timed], logs[timed]) for timed in range(1, len(jobs), 2)]

    def whole_process_seconds(self) -> float:
        return self.translate([self.job("one-test", 5, one_at_a_time=True)]).seconds

    def job(self, split: str, beam: int, one_at_a_time: bool) -> Job:
        source = self.corpus.pieces(split, self.corpus.src)
        # Attention is quadratic in length: on long sentences eole is fastest with about 16.
        batch = max(round(self.search_batch * (8 / fmean(_lengths(source))) ** 2), 16)
        return Job(source, self.folder / f"{split}.{beam}.txt", beam, 1 if one_at_a_time else batch)

    def translate(self, jobs: list[Job]) -> Finished:
        """All the jobs in one process, so that the later ones find it warm."""
        calls = [[*self.streams(job), *self.translate_arguments(job)] for job in jobs]
        plan = json.dumps([[str(word) for word in call] for call in calls])
        # -P keeps this folder's modules from hiding the peers' own.
        return run([self.python, "-P", repeat.__file__, self.entry_point, plan], self.environment)

    def streams(self, job: Job) -> Command:
        """Stdin and stdout."""
        return [os.devnull, os.devnull]

    def searched(self, job: Job, log: str) -> Searched:
        outputs = load_lines(job.output)
        return Searched(self.search_seconds(log, outputs), join_pieces(outputs))

    def _train(self, folder: Path, steps: int, stop: Callable[[str], bool] | None = None) -> str:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        with (folder / "train.txt").open("w", encoding="utf-8", buffering=1) as progress:

            def record(line: str) -> bool:
                progress.write(line)
                return bool(stop and stop(line))

            return run(self.train_command(folder, steps), self.environment, stop_after=record).log

    @cached_property
    def python(self) -> Path:
        return install(self.corpus.scratch)

    @property
    def environment(self) -> dict[str, str]:
        return {
            "OMP_NUM_THREADS": str(self.threads),
            "MKL_NUM_THREADS": str(self.threads),
            "PYTHONWARNINGS": "ignore",
            "PYTHONUTF8": "1",
            "HF_HUB_OFFLINE": "1",
            "MPLCONFIGDIR": str(self.corpus.scratch / "matplotlib"),
        }

    @property
    def batch_pairs(self) -> float:
        return BATCH_TARGET_TOKENS / self.corpus.sizes.target_length

    @property
    def training_files(self) -> list[str]:
        corpus = self.corpus
        return [str(corpus.pieces("train", language)) for language in (corpus.src, corpus.tgt)]

    @cached_property
    def output_limit(self) -> int:
        """Room for all but the longest hundredth of the dev references."""
        lengths = sorted(_lengths(self.corpus.pieces("dev", self.corpus.tgt)))
        return max(50, lengths[len(lengths) * 99 // 100])


def _lengths(pieces: Path) -> list[int]:
    return [len(line.split()) for line in load_lines(pieces)]


def save_config(path: Path, config: dict[str, Any]) -> Path:
    path.write_text(yaml.safe_dump(config), "utf-8")
    return path


def logged_numbers(log: str, pattern: str) -> list[float]:
    numbers = [float(number) for number in re.findall(pattern, log)]
    if not numbers:
        raise CommandFailed(f"No line matches {pattern!r} in a log that ends:\n{log[-2000:]}")
    return numbers


def tokens_per_second(log: str, pattern: str) -> float:
    """Over reports of equal work. The first holds loading and warm-up, and is left out."""
    return harmonic_mean(logged_numbers(log, pattern)[1:])
