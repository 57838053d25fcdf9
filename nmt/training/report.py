"""A run's closing report: its best model's scores on data that it never trained on."""

import json
import logging
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from nmt.config.request import Request
from nmt.config.schema import Config
from nmt.corpus.prepared import PreparedData
from nmt.evaluation.analysis import analyse
from nmt.evaluation.metrics import Scores
from nmt.evaluation.systems import attention_examples, system_of
from nmt.evaluation.training_text import IMPRINT, Imprint, prepared_pairs
from nmt.files.atomic import write_text
from nmt.report import page
from nmt.text.normalize import one_line
from nmt.training.position import Position
from nmt.translator import Translator

FORMAT = 1
REPORT = "report.json"
READABLE = "report.md"
PAGE = "report.html"

Report = dict[str, Any]


def stored_report(folder: Path, position: Position) -> Report | None:
    """The report in `folder`, if it is of the run as it now stands."""
    try:
        report = json.loads((folder / REPORT).read_bytes())
        is_current = (report["format"], report["steps"]) == (FORMAT, position.step)
        return report if is_current and (folder / PAGE).is_file() else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


def write_report(
    folder: Path, config: Config, data: PreparedData, position: Position, hardware: str
) -> Report:
    settings = config.train
    translator = Translator.load(folder, settings.device, "auto", settings.threads, settings.fast)
    imprint = Imprint.of(prepared_pairs(data))
    if inherited := settings.init and Imprint.load(Path(settings.init)):
        imprint += inherited
    imprint.save(folder)
    test, training = data.test, imprint.against_held_out(data.test)
    dev = translator.translate_encoded(data.dev.lines, beam=1)
    greedy = system_of(
        "greedy",
        translator.translate_encoded(test.lines, beam=1),
        training=training,
        curves=position.curves,
    )
    beam = system_of(
        f"beam {Request.beam}",
        translator.translate_encoded(test.lines),
        training=training,
        alignments=attention_examples(translator, test.lines),
    )
    write_lines(folder / "dev.greedy.txt", [each.text for each in dev])
    write_lines(folder / "test.greedy.txt", greedy.lines)
    write_lines(folder / "test.beam.txt", beam.lines)
    write_lines(folder / "dev.reference.txt", data.dev.references)
    write_lines(folder / "test.reference.txt", test.references)

    languages = data.settings.src, data.settings.tgt
    analysis = analyse([greedy, beam], test.sources, [test.references], *languages)
    if settings.init and not inherited:
        analysis.figures["warnings"].append(
            f"The model of --init has no {IMPRINT}, so test sentences were not looked for in its "
            "training data."
        )
    for warning in analysis.figures["warnings"]:
        logging.getLogger("nmt").warning(warning)
    scores = {
        search: {field.name: system[field.name] for field in fields(Scores)}
        for search, system in zip(("greedy", "beam"), analysis.figures["systems"], strict=True)
    }
    described = config.portable().model_copy(update={"data": data.settings})
    report = {
        "format": FORMAT,
        "test": scores,
        "dev_bleu": position.best_bleu,
        "best_step": position.best_step,
        "steps": position.step,
        "epochs": position.epochs,
        "stopped_early": position.last_step == position.step,
        "seconds": position.seconds,
        "reverse_seconds": position.reverse_seconds,
        "pairs_per_second": position.pairs / position.seconds,
        "tokens_per_second": position.tokens / position.seconds,
        "parameters": sum(
            each.numel() for each in translator.engine.networks.in_torch[0].parameters()
        ),
        "hardware": hardware,
        "pairs": data.summary.sizes,
        "config": described.model_dump(mode="json"),
        **analysis.figures,
    }
    page.write_report(folder / PAGE, analysis, _title(report), _facts(report))
    write_text(folder / READABLE, as_markdown(report))
    write_figures(folder, report)
    return report


def as_markdown(report: Report) -> str:
    greedy, beam = report["test"]["greedy"], report["test"]["beam"]
    facts = "".join(f"- {fact}\n" for fact in _facts(report))
    return f"""\
# {_title(report)}

| test set | BLEU | chrF |
| -------- | ---: | ---: |
| greedy   | {greedy["bleu"]:4.1f} | {greedy["chrf"]:4.1f} |
| beam {Request.beam}   | {beam["bleu"]:4.1f} | {beam["chrf"]:4.1f} |

- Signature: `{beam["signature"]}`
{facts}"""


def _title(report: Report) -> str:
    data, model = report["config"]["data"], report["config"]["model"]
    return f"{data['src']} to {data['tgt']}, attention: {model['attention']}"


def _facts(report: Report) -> list[str]:
    pairs, ending = report["pairs"], ", stopped early" if report["stopped_early"] else ""
    if earlier := report.get("reverse_seconds"):
        ending += f", after {earlier:,.0f} s of back-translation"
    return [
        f"Pairs: {pairs['train']:,} train, {pairs['dev']:,} dev, {pairs['test']:,} test",
        f"Model: {report['parameters']:,} parameters, as at step {report['best_step']:,} "
        f"(dev BLEU {report['dev_bleu']:.1f}, greedy)",
        f"Training: {report['steps']:,} steps, {report['epochs']:.1f} epochs, "
        f"{report['seconds']:,.0f} s{ending}",
        f"Speed: {report['tokens_per_second']:,.0f} target tokens/s, "
        f"{report['pairs_per_second']:,.0f} pairs/s, on {report['hardware']}",
    ]


def write_figures(folder: Path, figures: Report) -> None:
    write_text(folder / REPORT, json.dumps(figures, ensure_ascii=False, indent=2) + "\n")


def write_lines(path: Path, lines: Sequence[str]) -> None:
    """A reference from a spreadsheet may hold a line break, which would misalign the files."""
    write_text(path, "".join(f"{one_line(line)}\n" for line in lines))
