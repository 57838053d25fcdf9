"""The files that the timed commands read, each made when it is first needed."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import count, islice
from pathlib import Path

from benchmarks.interfaces.sentences import Sentences
from benchmarks.texts import save_lines
from nmt.corpus.read import read_pairs

_PAIRS_FOR_SENTENCES = 150_000


class Inputs:
    def __init__(self, corpora: Sequence[str], languages: tuple[str, str], scratch: Path) -> None:
        self.corpora = corpora
        self.languages = languages
        self.scratch = scratch
        self.sentences = cache(self._sentences)
        self.lines = cache(self.other_lines)
        self.corpus = cache(self._corpus)
        self.glossary = cache(self._glossary)
        self._numbers = count()

    def new_path(self, suffix: str = "") -> Path:
        return self.scratch / f"{next(self._numbers)}{suffix}"

    def save(self, lines: Iterable[str], suffix: str = ".txt") -> Path:
        return save_lines(self.new_path(suffix), lines)

    def other_lines(self, language: str, lines: int, length: str) -> Path:
        """Sentences that no other file holds. `lines` gives the same file when asked again."""
        return self.save(self.sentences(language).take(lines, length))

    @cached_property
    def pair_count(self) -> int:
        return sum(1 for _ in read_pairs(self.corpora[0], *self.languages))

    def _corpus(self, size: int) -> Path:
        pairs = islice(read_pairs(self.corpora[0], *self.languages), size)
        rows = ((pair.source.split(), pair.target.split()) for pair in pairs)
        return self.save(("\t".join(map(" ".join, row)) for row in rows), ".tsv")

    def _glossary(self, src: str, tgt: str, entries: int) -> Path:
        sides = (self.sentences(language).terms(entries) for language in (src, tgt))
        return self.save(map("\t".join, zip(*sides, strict=True)), ".tsv")

    def _sentences(self, language: str) -> Sentences:
        if language not in self.languages:
            raise SystemExit(f"A model needs {language} text. Give --corpus, --src and --tgt.")
        lines = (
            pair.source if language == self.languages[0] else pair.target
            for corpus in self.corpora
            for pair in islice(read_pairs(corpus, *self.languages), _PAIRS_FOR_SENTENCES)
        )
        return Sentences(lines, language)
