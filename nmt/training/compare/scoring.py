"""One finished run, on dev and test, greedily and with a beam."""

import time
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from nmt.config.request import Request
from nmt.config.schema import TrainSettings
from nmt.corpus.prepared import PreparedData
from nmt.evaluation.metrics import Scorer
from nmt.evaluation.systems import System, attention_examples, system_of
from nmt.evaluation.training_text import Imprint
from nmt.text.document import encode_line
from nmt.training.report import Report, write_lines
from nmt.translator import Translator

SCORED = "scored"
_FROM_REPORT = ("steps", "epochs", "seconds", "parameters", "pairs_per_second", "hardware")


class Scored(NamedTuple):
    figures: dict[str, Any]
    greedy: System  # on the test set
    beam: System


def score_run(
    name: str,
    folder: Path,
    report: Report,
    settings: TrainSettings,
    data: PreparedData,
    request: Request,
) -> Scored:
    """The run's own report is not enough: it has no beam on dev, and always splits sentences."""
    translator = Translator.load(folder, settings.device, "auto", settings.threads, settings.fast)
    figures = {"seed": settings.seed, **{key: report[key] for key in _FROM_REPORT}}
    translations = {}
    for split, held_out in ("dev", data.dev), ("test", data.test):
        lines = held_out.lines
        if not request.split:
            lines = [encode_line(data.pipeline, line, split=False) for line in held_out.sources]
        scorer = Scorer([held_out.references], data.settings.tgt)
        for search, beam in ("greedy", 1), ("beam", request.beam):
            began = time.perf_counter()
            translations[search] = translator.translate_encoded(lines, beam=beam)
            seconds = time.perf_counter() - began
            texts = [each.text for each in translations[search]]
            write_lines(folder / SCORED / f"{split}.{search}.txt", texts)
            figures[f"{split}_{search}"] = scorer.bleu(texts)
    figures["lines_per_second"] = len(lines) / seconds  # of the last search: test, with the beam

    curves = report["systems"][0]["curves"]
    alignments = attention_examples(translator, lines, beam=request.beam)
    imprint = Imprint.load(folder)
    system = partial(system_of, training=imprint.against_held_out(data.test) if imprint else None)
    beam_name = f"{name}, beam {request.beam}"
    return Scored(
        figures,
        system(f"{name}, greedy", translations["greedy"]),
        system(beam_name, translations["beam"], alignments=alignments, curves=curves),
    )
