"""`nmt translate`: arguments, a file, a pipe or a prompt."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO, Literal

from typer import Argument, Option

from nmt.bundle import SHIPPED_MODEL
from nmt.cli import options
from nmt.cli.console import tell
from nmt.cli.formats import FORMATS
from nmt.cli.loading import languages_of, load_glossary, load_translator, require_paths
from nmt.cli.options import option
from nmt.config.request import Request
from nmt.errors import UserError
from nmt.languages import spaces_words

if TYPE_CHECKING:
    from nmt.translator import Translation, Translator

_MODEL_SUFFIXES = {".json", ".safetensors", ".spm"}


def translate(
    texts: Annotated[
        list[str] | None, Argument(metavar="[TEXT]...", help="One line of input each.")
    ] = None,
    model: Annotated[
        Path | None,
        option("--model", "DIR", "A run or a model. The shipped en-zh one if not given."),
    ] = None,
    input: Annotated[Path | None, option("--input", "FILE", "Translate this file's lines.")] = None,
    output: Annotated[Path | None, option("--output", "FILE", "Write here, not to stdout.")] = None,
    encoding: options.Encoding = None,
    format: Annotated[
        Literal["text", "jsonl"], Option("--format", help="jsonl adds the source and the scores.")
    ] = "text",
    alignments: Annotated[
        bool, Option("--alignments", help="Add the attention weights to jsonl.")
    ] = False,
    beam: options.Beam = Request.beam,
    nbest: Annotated[
        int, option("--nbest", "N", "Translations of each line. As text, tabs separate them.")
    ] = Request.nbest,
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

    model = model or SHIPPED_MODEL
    input, output = (None if path == Path("-") else path for path in (input, output))
    request = Request(
        beam=beam,
        nbest=nbest,
        length_penalty=length_penalty,
        exact=exact,
        split=not no_split,
        glossary_mode=glossary_mode,
        alignments=alignments,
    )
    if texts and input:
        raise UserError("There is both text and --input to translate. Give one of them.")
    if alignments and format != "jsonl":
        raise UserError("--alignments needs --format jsonl.")
    if encoding and not input and encoding.lower() not in ("utf-8", "utf8"):
        raise UserError(
            "--encoding is for the --input file, and --glossary-encoding for the glossary. "
            "Pipes and arguments are UTF-8."
        )
    require_paths(model, input, glossary)

    from_stdin = not texts and not input
    at_prompt = from_stdin and sys.stdin.isatty() and not output and format == "text"
    inputs = [path for path in (input, glossary, from_stdin and Path("/dev/stdin")) if path]
    inputs += [path for path in model.glob("*") if path.suffix in _MODEL_SUFFIXES]

    with streams.open_output(output, inputs) as sink:
        # A pipe starts to fill its first batch now, while the model loads.
        piped = from_stdin and not at_prompt
        batches = streams.pipe_batches() if piped else streams.argument_batches(texts or ())

        translator = load_translator(model, device, precision, threads)
        src, tgt = languages_of(translator)
        if glossary:
            terms = load_glossary(glossary, src, tgt, glossary_encoding, glossary_columns)
            request = replace(request, glossary=terms)
        if input:
            batches = streams.file_batches(input, (src, tgt), encoding, show_progress=bool(output))
        if texts and len(texts) > 2 and spaces_words(src) and " " not in "".join(texts):
            tell("Each argument is translated alone. If they are one sentence, put it in quotes.")

        if at_prompt:
            from nmt.cli.prompt import Prompt

            Prompt(translator, request).run()
        else:
            _write_translations(batches, translator, request, FORMATS[format], sink)


def _write_translations(
    batches: Iterable[list[str]],
    translator: "Translator",
    request: Request,
    as_line: Callable[[str, "Translation"], str],
    sink: BinaryIO,
) -> None:
    done = 0
    for batch in batches:
        translations = translator.translate(batch, **vars(request))
        sink.write("".join(f"{line}\n" for line in map(as_line, batch, translations)).encode())
        sink.flush()
        for number, translation in enumerate(translations, done + 1):
            if translation.cut_off:
                tell(f"Warning: line {number}: the translation was cut off at the length limit.")
        done += len(batch)
