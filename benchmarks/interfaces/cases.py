"""The rows of the table. Each is measured in a fresh process."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.interfaces.inputs import Inputs
from benchmarks.interfaces.sentences import LENGTHS
from benchmarks.ours import API, NMT, TRAIN, TRANSLATE, printed_figures
from benchmarks.process import Command, run
from nmt.limits import MAX_LINE_CHARACTERS
from nmt.text.pipeline import Pipeline

_SIZES = (1, 1_000, 10_000, 100_000)
_GLOSSARY_ENTRIES = 100_000
_WARM_UP_LINES = 200
_TRAIN_PAIRS, _TRAIN_STEPS = 5_000, 50


class Measured(NamedTuple):
    seconds: float
    peak_megabytes: float | None


class Case(NamedTuple):
    name: str
    measure: Callable[[], Measured]
    items: int | None = None  # lines, pairs, entries or characters, as the name says
    baseline: str | None = None  # the row to compare with: a tenth of the input, or no glossary


def _process(
    command: Command, stdin: Path | None = None, environment: dict[str, str] | None = None
) -> Measured:
    finished = run(command, environment, stdin, watch_memory=True)
    return Measured(finished.seconds, finished.peak_megabytes)


def _by_size(
    name: str, measure: Callable[[int], Measured], sizes: Sequence[int], unit: str = "line"
) -> Iterator[Case]:
    def title(size: int) -> str:
        return f"{name}, {size} {unit}{'' if size == 1 else 's'}"

    for size in sizes:
        yield Case(title(size), partial(measure, size), size, title(size // 10))


def help_cases() -> Iterator[Case]:
    for name, program in {"nmt": NMT, "train.py": TRAIN, "translate.py": TRANSLATE}.items():
        yield Case(f"{name} --help", partial(_process, [*program, "--help"]))


class ModelCases:
    """Translating and scoring in one model's direction."""

    def __init__(self, model: Path, inputs: Inputs) -> None:
        settings = Pipeline.load(model).settings
        self.model, self.inputs = model, inputs
        self.src, self.tgt = settings.src, settings.tgt

    def __iter__(self) -> Iterator[Case]:
        way = f"{self.src}-{self.tgt}"
        yield Case(f"translate {way}, first run after installing", self._first_run)
        yield Case(f"api {way}, import and load", partial(self._api_lines, "load", "short", 1))
        for length in LENGTHS:
            yield from _by_size(f"translate {way} {length}", partial(self._file, length), _SIZES)
            for call, sizes in (("cold", _SIZES[:2]), ("warm", _SIZES)):
                measure = partial(self._api_lines, call, length)
                yield from _by_size(f"api {way} {length} {call}", measure, sizes)
        yield from _by_size(f"api {way} one at a time", self._one_at_a_time, [100])
        yield from _by_size(f"pipe {way}", self._pipe, _SIZES[1:])
        for name, ends in (("paragraph", True), ("unbroken line", False)):
            sizes = (MAX_LINE_CHARACTERS // 10, MAX_LINE_CHARACTERS)
            yield from _by_size(f"api {way} {name}", partial(self._line, ends), sizes, "character")
        name = f"api {way} glossary of {_GLOSSARY_ENTRIES}"
        yield Case(f"{name}, load", partial(self._with_glossary, "glossary", 1), _GLOSSARY_ENTRIES)
        plain, measure = f"api {way} short warm, 1000 lines", partial(self._with_glossary, "warm")
        yield Case(f"{name}, 1000 lines", partial(measure, 1_000), 1_000, plain)
        yield from _by_size(f"evaluate --model {way}", self._evaluate_model, _SIZES)
        yield from _by_size(f"evaluate --hyp {way}", self._evaluate_file, _SIZES)

    def _first_run(self) -> Measured:
        no_kernels = {"NUMBA_CACHE_DIR": str(self.inputs.new_path())}
        return _process(self._translate, self.inputs.lines(self.src, 1, "short"), no_kernels)

    def _file(self, length: str, lines: int) -> Measured:
        return _process([*self._translate, "--input", self.inputs.lines(self.src, lines, length)])

    def _pipe(self, lines: int) -> Measured:
        return _process(self._translate, self.inputs.lines(self.src, lines, "short"))

    def _api_lines(self, figure: str, length: str, lines: int, *flags: object) -> Measured:
        timed = self.inputs.lines(self.src, lines, length)
        if figure == "cold":
            return self._api(figure, timed, self.inputs.other_lines(self.src, 1, length))
        warm_up = self.inputs.other_lines(self.src, _WARM_UP_LINES, length)
        return self._api(figure, warm_up, timed, *flags)

    def _one_at_a_time(self, lines: int) -> Measured:
        return self._api_lines("warm", "short", lines, "--one-at-a-time")

    def _with_glossary(self, figure: str, lines: int) -> Measured:
        glossary = self.inputs.glossary(self.src, self.tgt, _GLOSSARY_ENTRIES)
        return self._api_lines(figure, "short", lines, "--glossary", glossary)

    def _line(self, sentence_ends: bool, characters: int) -> Measured:
        line = self.inputs.sentences(self.src).line(characters, sentence_ends)
        warm_up = self.inputs.other_lines(self.src, _WARM_UP_LINES, "short")
        return self._api("warm", warm_up, self.inputs.save([line]))

    def _api(self, figure: str, *arguments: object) -> Measured:
        finished = run([*API, self.model, *arguments], watch_memory=True)
        return Measured(printed_figures(finished)[figure], finished.peak_megabytes)

    def _evaluate_model(self, lines: int) -> Measured:
        source, ref = (self.inputs.lines(side, lines, "short") for side in (self.src, self.tgt))
        model = ["--model", self.model, "--device", "cpu"]
        return _process([*NMT, "evaluate", *model, "--source", source, "--ref", ref])

    def _evaluate_file(self, lines: int) -> Measured:
        ref = self.inputs.lines(self.tgt, lines, "short")
        hyp = self.inputs.other_lines(self.tgt, lines, "short")
        return _process([*NMT, "evaluate", "--hyp", hyp, "--ref", ref, "--tgt", self.tgt])

    @property
    def _translate(self) -> Command:
        output = self.inputs.new_path(".txt")
        return [*TRANSLATE, "--model", self.model, "--device", "cpu", "--output", output]


class CorpusCases:
    """The commands that read a corpus."""

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self.languages = ["--src", inputs.languages[0], "--tgt", inputs.languages[1]]
        self.prepared: dict[int, Path] = {}

    def __iter__(self) -> Iterator[Case]:
        whole = self.inputs.pair_count
        small = min(whole, _TRAIN_PAIRS)
        yield from _by_size("prepare", self._prepare, sorted({5, whole // 10, whole}), "pair")
        yield from _by_size("prepare again", self._prepare_again, [whole], "pair")
        yield from _by_size(f"train {_TRAIN_STEPS} steps", self._train, [small], "pair")
        yield Case("inspect a sentence", partial(self._inspect_sentence, small))
        yield from _by_size("inspect a corpus", self._inspect_corpus, [whole], "pair")
        sizes = (_GLOSSARY_ENTRIES // 10, _GLOSSARY_ENTRIES)
        yield from _by_size("glossary", self._glossary, sizes, "line")

    def _prepare(self, pairs: int) -> Measured:
        self.prepared[pairs] = self.inputs.new_path()
        return self._prepare_again(pairs)

    def _prepare_again(self, pairs: int) -> Measured:
        corpus = ["--train", self.inputs.corpus(pairs), *self.languages]
        return _process([*NMT, "prepare", *corpus, "--out", self._data(pairs)])

    def _data(self, pairs: int) -> Path:
        if pairs not in self.prepared:
            self._prepare(pairs)
        return self.prepared[pairs]

    def _train(self, pairs: int) -> Measured:
        budget = ["--steps", _TRAIN_STEPS, "--device", "cpu"]
        corpus = ["--train", self.inputs.corpus(pairs), *self.languages]
        return _process([*TRAIN, *corpus, *budget, "--out", self.inputs.new_path()])

    def _inspect_sentence(self, pairs: int) -> Measured:
        (sentence,) = self.inputs.sentences(self.inputs.languages[0]).take(1)
        return _process([*NMT, "inspect", "--data", self._data(pairs), "--", sentence])

    def _inspect_corpus(self, pairs: int) -> Measured:
        return _process([*NMT, "inspect", "--data", self._data(pairs)])

    def _glossary(self, entries: int) -> Measured:
        glossary = self.inputs.glossary(*self.inputs.languages, entries)
        return _process([*NMT, "glossary", glossary, *self.languages])
