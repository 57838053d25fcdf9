"""tests/fixtures/run is a run folder in format 1. Never remake it: later releases must open it."""

import json
import shutil

import pytest

from nmt import Translator
from nmt.cli import run
from nmt.config.load import flatten
from tests.runs import ROOT

FIXTURES = ROOT / "tests" / "fixtures"


def test_its_model_translates_as_it_did():
    translator = Translator.load(FIXTURES / "run", precision="fp32")
    [result] = translator.translate(["I like this city."])
    assert (result.text, result.score) == ("我喜欢这个城市。", pytest.approx(-0.1540, abs=1e-3))


def test_it_resumes(tmp_path, capsys):
    folder = shutil.copytree(FIXTURES / "run", tmp_path / "run")
    config = json.loads((folder / "report.json").read_bytes())["config"]
    settings = flatten({group: config[group] for group in ("model", "train")})
    flags = [f"--set={key}={json.dumps(value)}" for key, value in settings.items()]
    flags += ["--data", str(FIXTURES / "prepared"), "--out", str(folder), "--steps=62"]
    assert run(["train", *flags]) == 0
    assert "Resuming at step 60" in capsys.readouterr().err
