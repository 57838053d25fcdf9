"""Which model translates a text: the one that was named, or the shipped one for its language."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from nmt.bundle import SHIPPED_MODELS
from nmt.cli.loading import load_glossary
from nmt.config.request import Request
from nmt.errors import UserError
from nmt.languages import base_language

if TYPE_CHECKING:
    from nmt.glossary import Glossary
    from nmt.translator import Translation, Translator

_OPPOSITE = {"en": "zh", "zh": "en"}
_DEFAULT = "en"


class GlossaryFile(NamedTuple):
    path: Path
    encoding: str | None = None
    columns: str | None = None


def shipped_model(src: str | None, tgt: str | None) -> Path:
    """English to Chinese, unless the languages say otherwise."""
    return SHIPPED_MODELS[_fitting(_OPPOSITE, src, tgt)[0]]


def _fitting(targets: dict[str, str], src: str | None, tgt: str | None) -> list[str]:
    fitting = [
        source
        for source, target in targets.items()
        if base_language(src or source) == base_language(source)
        and base_language(tgt or target) == base_language(target)
    ]
    if not fitting:
        offered = " and ".join(map(" to ".join, targets.items()))
        asked = " ".join(f"{word} {code}" for word, code in [("from", src), ("to", tgt)] if code)
        raise UserError(f"There is no model {asked} here, only {offered}. Name one with --model.")
    return fitting


class Directions:
    """A direction's model and glossary are loaded when it is first used."""

    def __init__(self, models: Sequence[Path], load: Callable[[Sequence[Path]], "Translator"]):
        self._load = load
        self._translators: dict[str, Translator] = {}
        self._glossary_file: GlossaryFile | None = None
        self._glossaries: dict[str, Glossary] = {}
        self._targets = _OPPOSITE
        if models:
            translator = load(models)
            src, tgt = translator.languages
            self._translators, self._targets = {src: translator}, {src: tgt}
        self.sources: list[str] = list(self._targets)  # those still open: one, or both shipped

    def choose(self, src: str | None, tgt: str | None = None) -> None:
        """Keep to the direction with these languages. None leaves one open."""
        self.sources = _fitting(self._targets, src, tgt)

    @property
    def guesses(self) -> bool:
        return len(self.sources) > 1

    @property
    def languages(self) -> tuple[str, str]:
        return self.sources[0], self._targets[self.sources[0]]

    @property
    def has_glossary(self) -> bool:
        return self._glossary_file is not None

    def source_of(self, lines: Iterable[str]) -> str | None:
        """None if the lines have no words to tell by."""
        if not self.guesses:
            return self.sources[0]
        from nmt.cli.guessing import guess_language

        return guess_language(lines)

    def use_glossary(self, file: GlossaryFile | None) -> None:
        """Those of the directions in use are read now, so that a faulty file changes nothing."""
        self._glossaries = {src: self._read(file, src) for src in self._translators if file}
        self._glossary_file = file

    def translator(self, src: str | None) -> "Translator":
        src = src or _DEFAULT
        if src not in self._translators:
            self._translators[src] = self._load([SHIPPED_MODELS[src]])
        if self._glossary_file and src not in self._glossaries:
            self._glossaries[src] = self._read(self._glossary_file, src)
        return self._translators[src]

    def translate(self, lines: list[str], src: str | None, request: Request) -> list["Translation"]:
        translator = self.translator(src)
        request = replace(request, glossary=self._glossaries.get(src or _DEFAULT))
        return translator.translate(lines, **vars(request))

    def _read(self, file: GlossaryFile, src: str) -> "Glossary":
        from nmt.corpus.columns import column_names
        from nmt.corpus.scripts import Scripts

        tgt = self._targets[src]
        glossary = load_glossary(file.path, src, tgt, file.encoding, file.columns)
        # The reader orders columns by their script, but takes named ones as they are.
        entries = ((term, targets[0]) for term, targets in glossary.targets.items())
        if file.columns and self._targets is _OPPOSITE and Scripts(src, tgt).are_reversed(entries):
            swapped = ",".join(reversed(column_names(file.columns)))
            return load_glossary(file.path, src, tgt, file.encoding, swapped)
        return glossary
