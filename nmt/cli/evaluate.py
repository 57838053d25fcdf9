"""`nmt evaluate`: BLEU, chrF and the term rate, of models and of files."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from nmt.bundle import SHIPPED_MODEL
from nmt.cli import options
from nmt.cli.batches import full_batches, with_progress
from nmt.cli.console import tell
from nmt.cli.formats import one_line
from nmt.cli.loading import languages_of, load_glossary, load_translator, require_paths
from nmt.cli.options import option
from nmt.config.request import Request
from nmt.errors import UserError
from nmt.languages import is_chinese, same_direction

if TYPE_CHECKING:
    from nmt.translator import Translator


def evaluate(
    model: Annotated[
        list[Path] | None,
        option("--model", "DIR", "Repeatable. The shipped model if there is no --model or --hyp."),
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
    src: options.Src = None,
    tgt: options.Tgt = None,
    encoding: options.Encoding = None,
    columns: options.Columns = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON, not a table.")] = False,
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
    """Score models or translated files: BLEU, chrF and, with a glossary, the term rate."""
    from nmt.corpus.read import corpus_files
    from nmt.evaluation.metrics import Scorer
    from nmt.evaluation.terms import score_terms
    from nmt.evaluation.texts import read_texts

    hyps, refs = hyp or [], ref or []
    models = model or ([] if hyps else [SHIPPED_MODEL])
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
    require_paths(*models, *hyps, *refs, source, glossary, *(corpus_files(test) if test else ()))

    translators = [load_translator(folder, device, precision, threads) for folder in models]
    src, tgt = _languages(models, translators, src, tgt, source_is_read=bool(test or glossary))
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

    outputs = [_translate(translator, request, texts.sources) for translator in translators]
    scorer = Scorer(texts.references, tgt)
    systems = []
    for path, lines in zip(models + hyps, outputs + texts.hypotheses, strict=True):
        system = {"name": one_line(str(path)), **asdict(scorer.score(lines)), "lines": len(lines)}
        if terms is not None:
            system |= asdict(score_terms(terms, texts.sources, lines))
        systems.append(system)
    print(json.dumps({"systems": systems}, indent=2) if as_json else _table(systems))


def _languages(
    models: Sequence[Path],
    translators: Sequence["Translator"],
    src: str | None,
    tgt: str | None,
    source_is_read: bool,
) -> tuple[str, str]:
    for folder, translator in zip(models, translators, strict=True):
        own = languages_of(translator)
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


def _translate(translator: "Translator", request: Request, sources: Sequence[str]) -> list[str]:
    """The lines that `nmt translate` would write."""
    lines, cut_off = [], 0
    for batch in with_progress(full_batches(sources), len(sources)):
        for translation in translator.translate(batch, **vars(request)):
            lines.append(one_line(translation.text))
            cut_off += translation.cut_off
    if cut_off:
        tell(f"Warning: translations cut off at the length limit: {cut_off} of {len(sources)}.")
    return lines


def _table(systems: Sequence[dict[str, Any]]) -> str:
    """The name comes last, where its length and its script cannot push a column out of line."""
    first = systems[0]
    heading = f"{'BLEU':>6}  {'chrF':>6}" + (f"  {'term rate':>9}" if "terms" in first else "")
    rows = [f"{heading}  system"]
    for system in systems:
        cells = [f"{system['bleu']:6.2f}", f"{system['chrf']:6.2f}"]
        if "terms" in system:
            cells.append(f"{system['term_rate']:8.1f}%" if system["terms"] else f"{'-':>9}")
        rows.append("  ".join([*cells, system["name"]]))
    rows += ["", f"Lines: {first['lines']:,}"]
    if "terms" in first:
        rows.append(f"Terms: {first['terms']:,} in the source")
    return "\n".join([*rows, f"BLEU:  {first['signature']}", f"chrF:  {first['chrf_signature']}"])
