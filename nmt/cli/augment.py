"""`nmt augment`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from nmt.cli import options
from nmt.cli.console import printable
from nmt.cli.loading import load_glossary, require_paths
from nmt.cli.options import option
from nmt.cli.prepare import data_flags
from nmt.cli.train import load_prepared, settle
from nmt.errors import UserError
from nmt.languages import is_chinese

if TYPE_CHECKING:
    from nmt.augment.noise import Noise
    from nmt.augment.texts import Texts
    from nmt.config.augment import AugmentSettings
    from nmt.config.data import DataSettings

MethodName = Literal[
    "eda", "replace", "insert", "swap", "delete", "tfidf", "word-dropout", "bpe-dropout"
]

_STRENGTH = 0.1
_COPIES_OF_ARGUMENTS = 5
# So many lines of the text join the corpus from which words and their weights are learnt.
_LINES_TO_LEARN_FROM = 10_000


def augment(
    sentences: Annotated[
        list[str] | None, Argument(help="Without any, and without --input, the corpus is noised.")
    ] = None,
    method: Annotated[
        MethodName | None,
        Option("--method", help="eda if no setting names one. The next four are its edits alone."),
    ] = None,
    strength: Annotated[
        float | None, option("--strength", "X", f"From 0 to 1. {_STRENGTH} if not given.")
    ] = None,
    synonyms: Annotated[
        str | None,
        option("--synonyms", "FROM", "corpus, wordnet, a synonym file or a vector file."),
    ] = None,
    copies: Annotated[
        int | None,
        option("--copies", "N", "Versions of each line: 5 of a sentence, 1 of a file.", min=1),
    ] = None,
    seed: options.Seed = None,
    input_file: Annotated[Path | None, option("--input", "FILE", "Lines of source text.")] = None,
    output: Annotated[Path | None, option("--output", "FILE", "stdout if not given.")] = None,
    train: options.Train = None,
    data: options.Data = None,
    src: options.Src = None,
    tgt: options.Tgt = None,
    encoding: options.Encoding = None,
    columns: options.Columns = None,
    glossary: options.GlossaryFile = None,
    glossary_encoding: options.GlossaryEncoding = None,
    glossary_columns: options.GlossaryColumns = None,
    config: options.ConfigFile = None,
    assignments: options.Set = None,
) -> None:
    """Show what training's noise does to a text, or write a noised copy of a corpus.

    Numbers, URLs and glossary terms stay as they are. Words and subwords are learnt from the
    corpus, which is the sample if none is given.
    """
    from tempfile import TemporaryDirectory

    from nmt.augment.noise import make_noise
    from nmt.augment.texts import Texts
    from nmt.cli.streams import open_output
    from nmt.corpus.prepare import input_files, prepare

    require_paths(input_file, glossary, data)
    has_corpus, has_text = bool(train or data or config), bool(sentences or input_file)
    if not has_corpus and not has_text:
        raise UserError("Give a sentence, lines with --input, or a corpus with --train or --data.")
    lines = _lines(sentences, input_file, [src or "en", tgt or "zh"], encoding)
    head = list(islice(lines, _LINES_TO_LEARN_FROM))
    if not has_corpus and not src and _is_foreign(head, "en"):
        src = "zh"
    if src and is_chinese(src) and not (tgt or data):
        tgt = "en"

    # Without a corpus of the user's, the encoding is the text's alone.
    flags = data_flags(train, None, None, src, tgt, encoding if train or config else None, columns)
    flags |= {"augment.synonyms": synonyms, "train.seed": seed}
    given = settle(config, flags, assignments or (), data)
    settings = _with_method(given.augment, method, strength)
    inputs = [input_file, glossary, config, Path(settings.synonyms).expanduser()]
    inputs += data.glob("*") if data else input_files(given.data)

    with (
        open_output(output, list(filter(None, inputs))) as file,
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
    ):
        corpus = load_prepared(data, given) if data else prepare(given.data, Path(folder))
        src, tgt = corpus.settings.src, corpus.settings.tgt
        if _is_foreign(head, src):
            raise UserError(
                f"The text is not in {src}, the source language. Name its language with --src, "
                "and a corpus that has it with --train."
            )
        terms = glossary and load_glossary(glossary, src, tgt, glossary_encoding, glossary_columns)
        texts = Texts(corpus.pipeline, terms.find if terms else None)
        untranslated = [texts.source(line).ids for line in head]
        noise = make_noise(settings, corpus.pipeline, corpus.train, untranslated)
        assert noise is not None
        rows = zip(chain(head, lines)) if has_text else _pairs(given.data, data)
        copies = copies or (_COPIES_OF_ARGUMENTS if sentences else 1)
        for row in _noised_rows(rows, texts, noise, copies, Random(given.train.seed)):
            file.write(f"{printable(row) if file.isatty() else row}\n".encode())


def _with_method(
    settings: "AugmentSettings", method: str | None, strength: float | None
) -> "AugmentSettings":
    """--method replaces the methods that the settings switch on."""
    if strength is not None and not 0 < strength <= 1:
        raise UserError(f"--strength is above 0 and at most 1, and cannot be {strength}.")
    if settings.is_on and not method:
        if strength:
            raise UserError("The settings give each method its strength. Add --method to pick one.")
        return settings
    key, operations = (method or "eda").replace("-", "_"), settings.eda_operations
    if key not in type(settings).model_fields:
        key, operations = "eda", (key,)  # type: ignore[assignment]
    chosen = {key: strength or getattr(settings, key) or _STRENGTH}
    return type(settings)(eda_operations=operations, synonyms=settings.synonyms, **chosen)


def _lines(
    sentences: list[str] | None, path: Path | None, languages: list[str], encoding: str | None
) -> Iterator[str]:
    from nmt.cli.streams import argument_lines
    from nmt.files.lines import read_lines

    if sentences and path:
        raise UserError("Give sentences or --input, not both.")
    if not path:
        yield from chain.from_iterable(argument_lines(sentences or []))
        return
    lines = read_lines(path, languages, encoding)
    first = list(islice(lines, 100))
    if 2 * sum("\t" in line.strip() for line in first) > len(first):
        raise UserError(f"{path} has columns, as a file of pairs does. Give it with --train.")
    yield from chain(first, lines)


def _is_foreign(lines: list[str], language: str) -> bool:
    from nmt.corpus.filters import ScriptCheck

    return 2 * sum(map(ScriptCheck(language).fails, lines)) > sum(map(bool, lines))


def _pairs(settings: "DataSettings", prepared: Path | None) -> Iterator[Sequence[str]]:
    """Every row of a corpus as it was given; of prepared data, the training pairs."""
    from nmt.corpus.sifting import read_corpus
    from nmt.files.lines import read_lines

    if prepared:
        return (row.split("\t")[:2] for row in read_lines(prepared / "train.tsv", [], "utf-8"))
    return (pair[:2] for corpus in settings.train for pair in read_corpus(corpus, settings))


def _noised_rows(
    rows: Iterable[Sequence[str]], texts: "Texts", noise: "Noise", copies: int, rng: Random
) -> Iterator[str]:
    from nmt.augment.texts import noised

    pipeline = texts.pipeline
    for source, *target in rows:
        cells = [(pipeline.source, texts.source(source), noise.source_methods)]
        cells += [(pipeline.target, texts.target(text), noise.target_methods) for text in target]
        for _ in range(copies):
            yield "\t".join(noised(*cell, rng) for cell in cells)
