"""`nmt translate`: arguments, a file, a pipe or a prompt."""

import os
import sys
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO, Literal

from typer import Argument, Option

from nmt.bundle import SHIPPED_MODELS
from nmt.cli import options
from nmt.cli.console import tell
from nmt.cli.directions import Directions, GlossaryFile
from nmt.cli.formats import FORMATS
from nmt.cli.loading import load_translator, require_paths
from nmt.cli.options import option
from nmt.config.request import Request
from nmt.errors import UserError
from nmt.files.folders import refuse_overwrite
from nmt.languages import spaces_words

if TYPE_CHECKING:
    from nmt.cli.streams import Routed
    from nmt.translator import Alignment

_MODEL_SUFFIXES = {".json", ".safetensors", ".spm"}


def translate(
    texts: Annotated[
        list[str] | None, Argument(metavar="[TEXT]...", help="One line of input each.")
    ] = None,
    model: Annotated[
        list[Path] | None,
        option("--model", "DIR", "A run or a model; several make an ensemble. Else a shipped one."),
    ] = None,
    src: Annotated[
        str | None, option("--src", "LANG", "Picks a shipped model: en or zh. Else the text does.")
    ] = None,
    tgt: Annotated[str | None, option("--tgt", "LANG", "The same, by target language.")] = None,
    input: Annotated[Path | None, option("--input", "FILE", "Translate this file's lines.")] = None,
    output: Annotated[Path | None, option("--output", "FILE", "Write here, not to stdout.")] = None,
    encoding: options.Encoding = None,
    format: Annotated[
        Literal["text", "jsonl"], Option("--format", help="jsonl adds the source and the scores.")
    ] = "text",
    alignments: Annotated[
        bool, Option("--alignments", help="Show where the model looked, or add it to jsonl.")
    ] = False,
    svg: Annotated[
        Path | None, option("--svg", "FILE", "Draw where the model looked, in this SVG file.")
    ] = None,
    beam: options.Beam = Request.beam,
    nbest: Annotated[
        int, option("--nbest", "N", "Translations of each line. As text, tabs separate them.")
    ] = Request.nbest,
    sample: Annotated[
        int | None, option("--sample", "SEED", "Draw each subword from the 10 likeliest. No beam.")
    ] = None,
    length_penalty: options.LengthPenalty = Request.length_penalty,
    exact: options.Exact = False,
    no_split: options.NoSplit = False,
    glossary: options.GlossaryFile = None,
    glossary_mode: options.GlossaryMode = Request.glossary_mode,
    glossary_encoding: options.GlossaryEncoding = None,
    glossary_columns: options.GlossaryColumns = None,
    precision: options.Precision = "auto",
    device: options.Device = "auto",
    threads: options.Threads = None,
) -> None:
    """Translate arguments, a file or a pipe; with none, open a prompt.

    Each line of input gives one line of output. Everything else goes to stderr.
    """
    from nmt.cli import streams

    input, output = (None if path == Path("-") else path for path in (input, output))
    request = Request(
        beam=beam,
        nbest=nbest,
        length_penalty=length_penalty,
        exact=exact,
        split=not no_split,
        glossary_mode=glossary_mode,
        alignments=alignments,
        sample_seed=sample,
    )
    if texts and input:
        raise UserError("There is both text and --input to translate. Give one of them.")
    if encoding and not input and encoding.lower() not in ("utf-8", "utf8"):
        raise UserError(
            "--encoding is for the --input file, and --glossary-encoding for the glossary. "
            "Pipes and arguments are UTF-8."
        )
    models = model or []
    require_paths(*models, input, glossary)
    _refuse_models_as_text(texts or [])

    from_stdin = not texts and not input
    at_prompt = from_stdin and sys.stdin.isatty() and not output and format == "text"
    inputs = [path for path in (input, glossary, from_stdin and Path("/dev/stdin")) if path]
    for folder in models or SHIPPED_MODELS.values():
        inputs += [path for path in folder.glob("*") if path.suffix in _MODEL_SUFFIXES]
    if svg:
        _check_svg(svg, output, inputs, at_prompt)

    with streams.open_output(output, inputs) as sink:
        # A pipe starts to fill its first batch now, while torch and the model load.
        batches = streams.pipe_batches() if from_stdin and not at_prompt else []
        arguments = streams.argument_lines(texts or ())
        load = partial(load_translator, device=device, precision=precision, threads=threads)
        directions = Directions(models, load)
        directions.choose(src, tgt)
        if glossary:
            directions.use_glossary(GlossaryFile(glossary, glossary_encoding, glossary_columns))
        import_module("nmt.translator")  # now, so that a pipe has time to show its language

        if at_prompt:
            from nmt.cli.prompt import Prompt

            Prompt(directions, request).run()
            return
        if input:
            batches = streams.file_batches(input, directions.languages, encoding, bool(output))
        if texts:
            _hint_at_quotes(texts, directions)
            routed = streams.each_in_its_language(arguments, directions)
        else:
            routed = streams.all_in_one_language(batches, directions)
        _write_translations(routed, directions, request, format, sink, svg)


def _refuse_models_as_text(texts: list[str]) -> None:
    """`--model runs/seed-*` would use the first model, and translate the names of the others."""
    for text in texts:
        # Path.is_file would raise on a sentence that is too long for a file name.
        if text and os.path.isfile(Path(text, "model.json")):  # noqa: PTH113
            raise UserError(f"{text} is a model. Put --model before each model's folder.")


def _check_svg(svg: Path, output: Path | None, inputs: list[Path], at_prompt: bool) -> None:
    from nmt.cli.alignments import check_svg_name

    if at_prompt:
        raise UserError("--svg needs text to translate. At the prompt, type :align FILE.svg.")
    check_svg_name(svg)
    refuse_overwrite(svg, [*inputs, Path("/dev/stdout")])
    if output and output.resolve() == svg.resolve():
        raise UserError(f"--output and --svg both name {svg}. Choose two names.")


def _hint_at_quotes(texts: list[str], directions: Directions) -> None:
    are_words = len(texts) > 2 and " " not in "".join(texts)
    if are_words and spaces_words(directions.source_of(texts) or "en"):
        tell("Each argument is translated alone. If they are one sentence, put it in quotes.")


def _write_translations(
    batches: "Routed",
    directions: Directions,
    request: Request,
    format: str,
    sink: BinaryIO,
    svg: Path | None,
) -> None:
    shows_grids = request.alignments and format == "text"
    if svg or shows_grids:
        from nmt.cli import alignments
    as_line, done = FORMATS[format], 0
    drawn: list[Alignment] = []
    for src, batch in batches:
        if svg:
            alignments.check_drawable(len(drawn) + sum(bool(line.strip()) for line in batch))
        asked = replace(request, alignments=True) if svg else request
        translations = directions.translate(batch, src, asked)
        written = translations
        if svg and not request.alignments:
            written = [translation._replace(alignments=[]) for translation in translations]
        sink.write("".join(f"{line}\n" for line in map(as_line, batch, written)).encode())
        sink.flush()
        for number, translation in enumerate(translations, done + 1):
            if translation.cut_off:
                tell(f"Warning: line {number}: the translation was cut off at the length limit.")
            if shows_grids:
                alignments.show_alignments(translation.alignments)
            if svg:
                drawn += translation.alignments
        done += len(batch)
    if svg:
        alignments.save_alignments(svg, drawn)
