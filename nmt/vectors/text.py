"""The text that vectors learn from, cleaned and segmented as for translation."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from nmt.config.data import LANGUAGE_CODE, DataSettings
from nmt.corpus.monolingual import read_untranslated
from nmt.corpus.prepare import prepare
from nmt.corpus.prepared import PreparedData
from nmt.corpus.sifting import Sifter, read_corpus
from nmt.errors import UserError
from nmt.files.lines import read_lines
from nmt.languages import base_language
from nmt.text.cleaning import run_steps

_MAX_SENTENCE_WORDS = 10_000  # gensim silently drops the rest


class Text:
    """Sentences of lower-case words, held in four bytes a word to be read many times."""

    def __init__(self, sentences: Iterable[list[str]]) -> None:
        numbers: dict[str, int] = {}
        ids, offsets = array("i"), array("q", [0])
        for sentence in sentences:
            words = " ".join(sentence).lower().split()
            for start in range(0, len(words), _MAX_SENTENCE_WORDS):
                part = words[start : start + _MAX_SENTENCE_WORDS]
                ids.extend(numbers.setdefault(word, len(numbers)) for word in part)
                offsets.append(len(ids))
        self.words = np.array(list(numbers), object)
        self.ids, self.offsets = np.asarray(ids), np.asarray(offsets)
        self.counts = np.bincount(self.ids, minlength=len(numbers))

    def __iter__(self) -> Iterator[list[str]]:
        return (self.words[self.ids[start:end]].tolist() for start, end in pairwise(self.offsets))

    def vocabulary(self, min_count: int) -> np.ndarray:
        """The ids of the words that occur that often, the commonest first."""
        return np.argsort(-self.counts, kind="stable")[: (self.counts >= min_count).sum()]


def gather_text(
    settings: DataSettings, language: str, folder: Path | None, files: Sequence[Path]
) -> Text:
    """The language's side of a prepared `folder` or of the settings' corpora, and the `files`.

    Dev and test sentences stay out, or a model started from the vectors would score too well.
    """
    if not re.match(LANGUAGE_CODE, language):
        raise UserError(f"--lang cannot be {language!r}. Give a code such as en or zh.")
    languages = [base_language(settings.src), base_language(settings.tgt)]
    has_pairs = folder or settings.train
    scored = [corpus for corpus in (settings.dev, settings.test) if corpus]
    if (has_pairs or scored) and base_language(language) not in languages:
        raise UserError(
            f"--lang is {language}, but the corpus is {settings.src} and {settings.tgt}. "
            "Choose one of them, or name the corpus's languages with --src and --tgt."
        )
    column = int(languages[0] != base_language(language) == languages[1])
    if not has_pairs:
        held_out = [pair[:2][column] for corpus in scored for pair in read_corpus(corpus, settings)]
        settings = settings.model_copy(update={("src", "tgt")[column]: language})
        return Text(_untranslated(files, settings, Sifter(settings), column, held_out))
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        data = PreparedData.load(folder) if folder else prepare(settings, Path(scratch))
        sifter = Sifter(settings, data.pipeline)
        rows = read_lines(data.folder / "train.tsv", languages, "utf-8")
        paired = (sifter.segmenters[column](row.split("\t")[column]) for row in rows)
        splits = ((split.sources, split.references)[column] for split in (data.dev, data.test))
        return Text(
            chain(paired, _untranslated(files, settings, sifter, column, [*chain(*splits)]))
        )


def _untranslated(
    files: Sequence[Path], settings: DataSettings, sifter: Sifter, column: int, held_out: list[str]
) -> Iterator[list[str]]:
    cleaner = sifter.cleaners((False, False))[column]
    for path in files:
        for line in read_untranslated(path, cleaner, held_out, settings.encoding, "Check --lang."):
            if line := run_steps(cleaner.optional_steps, line):
                yield sifter.segmenters[column](line)
