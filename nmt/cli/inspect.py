"""`nmt inspect`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from nmt.bundle import SAMPLE_CONFIG
from nmt.cli import options
from nmt.cli.console import stdout
from nmt.cli.options import option
from nmt.cli.prepare import data_flags
from nmt.errors import UserError

if TYPE_CHECKING:
    from rich.console import RenderableType

    from nmt.corpus.prepared import PreparedData
    from nmt.text.pipeline import Pipeline, Side

MAX_CHARACTERS = 5000


def inspect(
    sentences: Annotated[
        list[str] | None, Argument(help="Without any, the corpus is described.")
    ] = None,
    data: Annotated[Path | None, option("--data", "DIR", "A folder from `nmt prepare`.")] = None,
    model: Annotated[Path | None, option("--model", "DIR", "A model or run folder.")] = None,
    side: Annotated[
        Literal["auto", "source", "target"],
        Option("--side", help="Which side the sentences are on. auto goes by their script."),
    ] = "auto",
    config: options.ConfigFile = None,
    assignments: options.Set = None,
    train: options.Train = None,
    dev: options.Dev = None,
    test: options.Test = None,
    src: options.Src = None,
    tgt: options.Tgt = None,
    encoding: options.Encoding = None,
    columns: options.Columns = None,
) -> None:
    """Show a sentence at each stage of preprocessing, or describe a corpus.

    With no folder, corpus or config, it uses the sample corpus.
    """
    from tempfile import TemporaryDirectory

    from nmt.config.load import load_config
    from nmt.corpus.prepared import PreparedData

    sentences = sentences or []
    if sum(map(len, sentences)) > MAX_CHARACTERS:
        raise UserError(f"Give at most {MAX_CHARACTERS:,} characters, or a corpus with --train.")
    flags = data_flags(train, dev, test, src, tgt, encoding, columns)
    if bool(data) + bool(model) + any((config, assignments, *flags.values())) > 1:
        raise UserError("Give one of --data, --model, or a corpus with its settings.")
    if data:
        _show(PreparedData.load(data), sentences, side)
    elif model:
        _show_model(model, sentences, side)
    else:
        from nmt.corpus.prepare import prepare

        settings = load_config(
            config or (None if train else SAMPLE_CONFIG), flags, assignments or ()
        )
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            _show(prepare(settings.data, Path(folder)), sentences, side)


def _show(data: "PreparedData", sentences: list[str], side_name: str) -> None:
    from nmt.inspection.corpus import training_sample
    from nmt.inspection.display import corpus_view, sentence_view

    if not sentences:
        _print(corpus_view(data))
        return
    side = _side_of(data.pipeline, sentences, side_name)
    documents = training_sample(data, side)
    _print(sentence_view(data.pipeline, side, sentences, documents, "the training pairs"))


def _show_model(folder: Path, sentences: list[str], side_name: str) -> None:
    """A model folder holds no corpus, so the sample stands in where it has the language."""
    from nmt.config.load import load_config
    from nmt.corpus.read import read_pairs
    from nmt.inspection.display import sentence_view
    from nmt.languages import base_language
    from nmt.text.pipeline import Pipeline

    pipeline = Pipeline.load(folder)
    if not sentences:
        raise UserError(
            f"Give a sentence. To describe the corpus of a run, use --data {folder / 'data'}."
        )
    side = _side_of(pipeline, sentences, side_name)
    sample = load_config(SAMPLE_CONFIG, {}, ()).data
    languages, texts, origin = (sample.src, sample.tgt), sentences, "the command line"
    if base_language(side.language) in languages:
        column = languages.index(base_language(side.language))
        texts = [str(pair[column]) for pair in read_pairs(sample.train[0], *languages)]
        origin = "the sample corpus"
    _print(sentence_view(pipeline, side, sentences, list(map(side.clean, texts)), origin))


def _side_of(pipeline: "Pipeline", sentences: list[str], name: str) -> "Side":
    from nmt.corpus.filters import ScriptCheck

    source, target, text = pipeline.source, pipeline.target, " ".join(sentences)
    if name == "auto":
        is_foreign = ScriptCheck(source.language).fails(source.clean(text))
        return target if is_foreign and not ScriptCheck(target.language).fails(text) else source
    return source if name == "source" else target


def _print(view: Iterable["RenderableType"]) -> None:
    for part in view:
        stdout().print(part)
