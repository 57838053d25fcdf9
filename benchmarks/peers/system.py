"""What the stages ask of every system."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar, NamedTuple

from benchmarks.peers.corpus import Corpus


class Search(NamedTuple):
    name: str
    beam: int
    warm_up: str
    split: str
    one_at_a_time: bool = False


SEARCHES = (
    Search("beam", 5, "some-dev", "some-test"),
    Search("greedy", 1, "some-dev", "some-test"),
    Search("single", 5, "few-dev", "few-test", one_at_a_time=True),
)


class Searched(NamedTuple):
    seconds: float
    translations: list[str]


class Trained(NamedTuple):
    epochs: float
    parameters: int


class System(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    epochs: ClassVar[float]

    def __init__(self, corpus: Corpus, threads: int) -> None:
        self.corpus = corpus
        self.threads = threads
        self.folder = corpus.folder / self.name

    @property
    def model(self) -> Path:
        return self.folder / "model"

    @abstractmethod
    def train(self, epochs: float) -> Trained:
        """Trains the model that the searches use."""

    @abstractmethod
    def pairs_per_second(self, seconds: float) -> float:
        """The rate of a training run of about `seconds`, which is then thrown away."""

    @abstractmethod
    def search(self) -> list[Searched]:
        """Warm, for each of SEARCHES."""

    @abstractmethod
    def whole_process_seconds(self) -> float:
        """From the shell's prompt back to it, for one sentence."""
