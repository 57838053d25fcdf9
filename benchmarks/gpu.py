"""Runs the GPU tests, then times training and beam search on a GPU, and prints one table.

Needs prepared data and no segmenter. Each path trains for the same steps; all of them then search
with one model, so that a difference in BLEU there comes from the search alone.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import torch

from benchmarks import machine, ours
from benchmarks.process import ROOT, note
from benchmarks.tables import figure, markdown, ratio
from nmt.corpus.prepared import PreparedData
from nmt.errors import UserError
from nmt.evaluation.metrics import bleu
from nmt.model.hardware import pick_device
from nmt.translator import Translator

_ROUNDS = 3
_HEADER = ("path", "training, pairs/s", "its model's BLEU", "beam 5, sentences/s", "search's BLEU")


class Figures(NamedTuple):
    pairs_per_second: float
    trained_bleu: float
    sentences_per_second: float
    search_bleu: float


def table(fast: Figures, plain: Figures, cpu: Figures, device: str) -> str:
    paths = {f"{device}, fast": fast, f"{device}, plain PyTorch": plain, "cpu reference": cpu}
    rows = [
        [name, figure(pairs), f"{trained:.2f}", figure(sentences), f"{searched:.2f}"]
        for name, (pairs, trained, sentences, searched) in paths.items()
    ]
    summary = [
        "fast: speed over plain, BLEU over cpu",
        ratio(fast.pairs_per_second, plain.pairs_per_second),
        f"{fast.trained_bleu - cpu.trained_bleu:+.2f}",
        ratio(fast.sentences_per_second, plain.sentences_per_second),
        f"{fast.search_bleu - cpu.search_bleu:+.2f}",
    ]
    return markdown(_HEADER, [*rows, summary])


def _search(translator: Translator, data: PreparedData, sentences: int) -> tuple[float, float]:
    """Sentences a second after a warm-up on dev, and BLEU."""
    translator.translate_encoded(data.dev.lines[:sentences], beam=5)
    lines, seconds = data.test.lines[:sentences], []
    for _ in range(_ROUNDS):
        start = time.perf_counter()
        texts = [translation.text for translation in translator.translate_encoded(lines, beam=5)]
        seconds.append(time.perf_counter() - start)
    references = data.test.references[:sentences]
    return len(lines) / median(seconds), bleu(texts, [references], data.settings.tgt)


def _measure(args: argparse.Namespace, data: PreparedData, scratch: Path) -> list[Figures]:
    flags = ["--data", args.data, "--steps", args.steps, *(f"--set={each}" for each in args.set)]
    results = []
    for index, (device, fast) in enumerate(
        [(args.device, True), (args.device, False), ("cpu", True)]
    ):
        path = ["--device", device, f"--set=train.fast={str(fast).lower()}"]
        report = ours.train(scratch / str(index), [*flags, *path])
        precision = "fp32" if device == "cpu" else "auto"
        translator = Translator.load(scratch / "0", device, precision, fast=fast)
        trained = report["pairs_per_second"], report["test"]["beam"]["bleu"]
        results.append(Figures(*trained, *_search(translator, data, args.sentences)))
        note(f"{device}, {'fast' if fast else 'plain'}: {results[-1]}")
    return results


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.gpu", description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, required=True, help="a folder that `nmt prepare` wrote")
    add("--device", default="cuda")
    add("--steps", type=int, default=1000, help="of each training run")
    add("--sentences", type=int, default=1000, help="the most to search in one call")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="one of nmt's settings")
    args = parser.parse_args()
    device, data = pick_device(args.device), PreparedData.load(args.data)

    # A failed test does not stop the timings: time on a GPU may be hard to get again.
    tests = [sys.executable, "-m", "pytest", "-q", "tests/gpu"]
    status = subprocess.run(tests, cwd=ROOT, stdout=sys.stderr, check=False).returncode
    with TemporaryDirectory() as scratch:
        fast, plain, cpu = _measure(args, data, Path(scratch))

    print(table(fast, plain, cpu, str(device)))
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else "no CUDA GPU"
    print(f"\n{args.steps:,} steps on {len(data.train):,} pairs; {name}; {machine.describe()}.")
    if status:
        print(f"The GPU tests failed, with status {status}.")
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except UserError as error:
        sys.exit(str(error))
