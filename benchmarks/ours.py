"""Runs nmt as its users do, each time in a fresh process."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

from benchmarks.process import ROOT, Command, Finished, run

NMT = (Path(sys.executable).with_name("nmt"),)
TRAIN = (sys.executable, ROOT / "train.py")
TRANSLATE = (sys.executable, ROOT / "translate.py")
API = (sys.executable, "-m", "benchmarks.api")


def train(out: Path, flags: Command) -> dict[str, Any]:
    """Trains from nothing in the scratch folder `out`, and returns the run's report."""
    shutil.rmtree(out, ignore_errors=True)
    run([*TRAIN, "--out", out, *flags])
    return load_report(out)


def load_report(model: Path) -> dict[str, Any]:
    """Empty for a model that is shipped without its report."""
    path = model / "report.json"
    return json.loads(path.read_text("utf-8")) if path.exists() else {}


def printed_figures(finished: Finished) -> dict[str, float]:
    """The JSON object that a timing process prints last."""
    return json.loads(finished.log.splitlines()[-1])
