"""`nmt evaluate`: scores and a report, of models and of files."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from nmt.cli import options
from nmt.cli.console import tell
from nmt.cli.directions import shipped_model
from nmt.cli.loading import load_glossary, load_translator, require_paths
from nmt.cli.options import option
from nmt.cli.score_table import score_table
from nmt.config.request import Request
from nmt.errors import UserError
from nmt.files.folders import refuse_overwrite
from nmt.languages import is_chinese, same_direction

if TYPE_CHECKING:
    from nmt.translator import Translator


def evaluate(
    model: Annotated[
        list[Path] | None,
        option("--model", "DIR", "Repeatable. A shipped model if there is no --model or --hyp."),
    ] = None,
    hyp: Annotated[
        list[Path] | None, option("--hyp", "FILE", "Translations, one a line. Repeatable.")
    ] = None,
    test: Annotated[
        str | None, option("--test", "CORPUS", "A file of pairs, or two files as a.en,a.zh.")
    ] = None,
    ref: Annotated[
        list[Path] | None,
        option("--ref", "FILE", "References, one a line. Repeatable, and adds to those of --test."),
    ] = None,
    source: Annotated[
        Path | None, option("--source", "FILE", "The sentences that --ref translates.")
    ] = None,
    train: Annotated[
        list[str] | None,
        option("--train", "CORPUS", "Training pairs or prepared data, to look for test lines in."),
    ] = None,
    src: options.Src = None,
    tgt: options.Tgt = None,
    encoding: options.Encoding = None,
    columns: options.Columns = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON, not a table.")] = False,
    report: Annotated[
        Path | None, option("--report", "FILE", "Also write a report, as one HTML file.")
    ] = None,
    ter: Annotated[bool, Option("--ter", help="Also compute TER, which is slow.")] = False,
    beam: options.Beam = Request.beam,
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
    """Score and compare models or translated files: BLEU, chrF, significance and a report."""
    from nmt.cli.systems import file_system, model_system, survey_training
    from nmt.corpus.read import corpus_files
    from nmt.evaluation.analysis import analyse
    from nmt.evaluation.texts import read_texts

    hyps, refs = hyp or [], ref or []
    models = model or ([] if hyps else [shipped_model(src, tgt)])
    request = Request(
        beam=beam,
        length_penalty=length_penalty,
        exact=exact,
        split=not no_split,
        glossary_mode=glossary_mode,
    )
    if not test and not refs:
        raise UserError("There are no references. Give --test CORPUS, or --ref FILE.")
    if test and source:
        raise UserError("Both --test and --source hold the source sentences. Give one of them.")
    if (models or glossary) and not (test or source):
        user = "A model" if models else "The term rate"
        remedy = "" if hyps else " To score a file of translations, give --hyp FILE."
        raise UserError(f"{user} needs the source sentences. Add --source FILE.{remedy}")
    corpora = [path for corpus in (test, *(train or ())) if corpus for path in corpus_files(corpus)]
    inputs = [path for path in (*models, *hyps, *refs, source, glossary, *corpora) if path]
    require_paths(*inputs)
    if report:
        _check_report(report, inputs)

    translators = [load_translator(folder, device, precision, threads) for folder in models]
    src, tgt = _languages(
        models, translators, src, tgt, source_is_read=bool(test or glossary or train)
    )
    texts = read_texts(
        src,
        tgt,
        corpus=test,
        source=source,
        references=refs,
        hypotheses=hyps,
        encoding=encoding,
        columns=columns,
    )
    terms = None
    if glossary:
        terms = load_glossary(glossary, src, tgt, glossary_encoding, glossary_columns)
        request = replace(request, glossary=terms)

    training = survey_training(train, texts, src, tgt, encoding, columns) if train else None
    systems = [
        model_system(folder, translator, request, texts.sources, training, bool(report))
        for folder, translator in zip(models, translators, strict=True)
    ]
    systems += [file_system(*each, training) for each in zip(hyps, texts.hypotheses, strict=True)]
    analysis = analyse(systems, texts.sources, texts.references, src, tgt, ter=ter, glossary=terms)
    for warning in analysis.figures["warnings"]:
        tell(f"Warning: {warning}")
    if report:
        from nmt.report.page import write_report

        write_report(report, analysis)
        tell(f"The report is in {report}.")
    print(json.dumps(analysis.figures, indent=2) if as_json else score_table(analysis.figures))


def _check_report(report: Path, inputs: Sequence[Path]) -> None:
    """Before the wait for the translations."""
    if report.is_dir() or report.suffix.lower() == ".json":
        raise UserError(
            f"--report writes a page, and cannot write it to {report}. Name a file such as "
            "report.html. For the figures as JSON, add --json."
        )
    stored = [file for path in inputs for file in path.rglob("*") if file.suffix != ".html"]
    refuse_overwrite(report, [*inputs, *stored])


def _languages(
    models: Sequence[Path],
    translators: Sequence["Translator"],
    src: str | None,
    tgt: str | None,
    source_is_read: bool,
) -> tuple[str, str]:
    for folder, translator in zip(models, translators, strict=True):
        own = translator.languages
        src, tgt = src or own[0], tgt or own[1]
        if not same_direction(own, (src, tgt)):
            raise UserError(
                f"{folder} translates {own[0]} to {own[1]}, but this evaluation is of {src} to "
                f"{tgt}. Give models of one direction, and leave out --src and --tgt."
            )
    if not tgt:
        raise UserError("BLEU depends on the language of the translations. Add it, as --tgt zh.")
    if not src and source_is_read and not is_chinese(tgt):
        raise UserError("Add the language of the source sentences, as --src zh.")
    return src or "en", tgt
