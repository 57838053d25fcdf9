"""A run's closing report: its best model's scores on data that it never trained on."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from nmt.config.request import Request
from nmt.config.schema import Config
from nmt.corpus.prepared import PreparedData
from nmt.evaluation.metrics import Scorer
from nmt.files.atomic import write_text
from nmt.training.position import Position
from nmt.translator import Translator

FORMAT = 1
REPORT = "report.json"
READABLE = "report.md"

Report = dict[str, Any]


def stored_report(folder: Path, position: Position) -> Report | None:
    """The report in `folder`, if it is of the run as it now stands."""
    try:
        report = json.loads((folder / REPORT).read_bytes())
        return report if (report["format"], report["steps"]) == (FORMAT, position.step) else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


def write_report(
    folder: Path, config: Config, data: PreparedData, position: Position, hardware: str
) -> Report:
    settings = config.train
    translator = Translator.load(folder, settings.device, "auto", settings.threads, settings.fast)
    scorer = Scorer([data.test.references], data.settings.tgt)
    scores = {}
    for name, split, beam in (
        ("dev.greedy", data.dev, 1),
        ("test.greedy", data.test, 1),
        ("test.beam", data.test, Request.beam),
    ):
        texts = [each.text for each in translator.translate_encoded(split.lines, beam=beam)]
        _write_lines(folder / f"{name}.txt", texts)
        if split is data.test:
            scores[name.removeprefix("test.")] = asdict(scorer.score(texts))
    _write_lines(folder / "dev.reference.txt", data.dev.references)
    _write_lines(folder / "test.reference.txt", data.test.references)

    report = {
        "format": FORMAT,
        "test": scores,
        "dev_bleu": position.best_bleu,
        "best_step": position.best_step,
        "steps": position.step,
        "epochs": position.epochs,
        "stopped_early": position.last_step == position.step,
        "seconds": position.seconds,
        "pairs_per_second": position.pairs / position.seconds,
        "tokens_per_second": position.tokens / position.seconds,
        "parameters": sum(each.numel() for each in translator.engine.model.parameters()),
        "hardware": hardware,
        "pairs": data.summary.sizes,
        "config": config.model_copy(update={"data": data.settings}).model_dump(mode="json"),
    }
    write_text(folder / READABLE, as_markdown(report))
    write_text(folder / REPORT, json.dumps(report, ensure_ascii=False, indent=2) + "\n")
    return report


def as_markdown(report: Report) -> str:
    data, model, pairs = report["config"]["data"], report["config"]["model"], report["pairs"]
    greedy, beam = report["test"]["greedy"], report["test"]["beam"]
    ending = ", stopped early" if report["stopped_early"] else ""
    return f"""\
# {data["src"]} to {data["tgt"]}, attention: {model["attention"]}

| test set | BLEU | chrF |
| -------- | ---: | ---: |
| greedy   | {greedy["bleu"]:4.1f} | {greedy["chrf"]:4.1f} |
| beam {Request.beam}   | {beam["bleu"]:4.1f} | {beam["chrf"]:4.1f} |

- Signature: `{beam["signature"]}`
- Pairs: {pairs["train"]:,} train, {pairs["dev"]:,} dev, {pairs["test"]:,} test
- Model: {report["parameters"]:,} parameters, as at step {report["best_step"]:,} \
(dev BLEU {report["dev_bleu"]:.1f}, greedy)
- Training: {report["steps"]:,} steps, {report["epochs"]:.1f} epochs, \
{report["seconds"]:,.0f} s{ending}
- Speed: {report["tokens_per_second"]:,.0f} target tokens/s, \
{report["pairs_per_second"]:,.0f} pairs/s, on {report["hardware"]}
"""


def _write_lines(path: Path, lines: list[str]) -> None:
    write_text(path, "".join(f"{line}\n" for line in lines))
