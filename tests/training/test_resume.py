import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from nmt import Translator
from nmt.cli import run
from nmt.files.folders import owned_folder
from nmt.training.learner import Learner
from tests.runs import ROOT, TINY, saved_state, train, train_flags

FLAGS = ["--steps=70", "--threads=2", "--set=train.validate_every=25"]
FLAGS += ["--set=train.dropout_ramp_epochs=1", "--set=train.teacher_forcing=0.9"]


class Killed(BaseException):
    """Nothing catches this to tidy up."""


@pytest.fixture(scope="module")
def unbroken(small_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    assert train(small_data, folder, *FLAGS) == 0
    return folder


@pytest.fixture
def finished(unbroken, tmp_path):
    return Path(shutil.copytree(unbroken, tmp_path / "run"))


def assert_same_run(folder, expected):
    assert saved_state(folder) == saved_state(expected)
    for name in ("model.safetensors", "test.beam.txt"):
        assert (folder / name).read_bytes() == (expected / name).read_bytes()


def at_step(monkeypatch, number, action):
    learn = Learner.learn

    def watched(self, delivery, step, *arguments):
        if step == number:
            action(self)
        return learn(self, delivery, step, *arguments)

    monkeypatch.setattr(Learner, "learn", watched)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("fast", ["true", "false"])
def test_ctrl_c_saves_and_the_run_resumes_exactly(small_data, tmp_path, monkeypatch, fast):
    flags = [*FLAGS, f"--set=train.fast={fast}", "--steps=20", "--threads=1"]
    flags += ["--set=train.batch_tokens=2500"]  # so that an epoch ends on the way
    assert train(small_data, tmp_path / "unbroken", *flags) == 0
    at_step(monkeypatch, 10, lambda _: signal.raise_signal(signal.SIGINT))
    assert train(small_data, tmp_path / "broken", *flags) == 130
    assert saved_state(tmp_path / "broken")[1]["step"] == 10
    assert Translator.load(tmp_path / "broken").translate(["Hello."])[0].text
    assert train(small_data, tmp_path / "broken", *flags) == 0
    assert_same_run(tmp_path / "broken", tmp_path / "unbroken")


def test_a_killed_process_resumes_exactly_in_another(small_data, unbroken, tmp_path):
    command = [sys.executable, ROOT / "train.py", *train_flags(small_data, tmp_path, *FLAGS)]
    environment = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "cp1252"}
    with subprocess.Popen(command, env=environment) as process:
        while not (tmp_path / "resume.safetensors").exists() and process.poll() is None:
            time.sleep(0.005)
        process.kill()
    assert saved_state(tmp_path)[1]["step"] < 70
    subprocess.run(command, env=environment, check=True)
    assert_same_run(tmp_path, unbroken)


def test_a_kill_before_any_write_loses_nothing(small_data, unbroken, tmp_path, monkeypatch):
    replace, written = Path.replace, set()

    def die_the_first_time(self, target):
        step = (tmp_path / "resume.safetensors").exists() and saved_state(tmp_path)[1]["step"]
        if target.suffix == ".safetensors" and (target, step) not in written:
            written.add((target, step))
            raise Killed
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", die_the_first_time)
    status = None
    while status is None:
        with suppress(Killed):
            status = train(small_data, tmp_path, *FLAGS)
    assert len(written) >= 5
    assert_same_run(tmp_path, unbroken)


def test_a_finished_run_prints_its_report_again(small_data, finished, capsys):
    before = contents(finished)
    assert train(small_data, finished, *FLAGS) == 0
    assert before["report.md"].decode() in capsys.readouterr().out
    assert contents(finished) == before


def test_a_larger_budget_continues_on_other_threads(small_data, finished, capsys):
    assert train(small_data, finished, *FLAGS, "--steps=75", "--threads=1") == 0
    assert "Resuming at step 70" in capsys.readouterr().err
    assert json.loads((finished / "report.json").read_bytes())["steps"] == 75


def test_a_changed_setting_is_named_and_refused(small_data, finished, capsys):
    before = contents(finished)
    assert train(small_data, finished, *FLAGS, "--seed=2") == 2
    assert "train.seed was 1 and is now 2" in capsys.readouterr().err
    assert contents(finished) == before


def test_changed_data_is_named_and_refused_but_moved_data_is_not(small_corpus, tmp_path, capsys):
    def train_on(corpus):
        return run(
            ["train", "--train", str(corpus), "--out", str(tmp_path / "run"), "--steps=1", *TINY]
        )

    rows = small_corpus.read_bytes().splitlines(keepends=True)
    for name, count in (("first", 60), ("moved", 60), ("changed", 61)):
        (tmp_path / name).write_bytes(b"".join(rows[:count]))
    assert [train_on(tmp_path / name) for name in ("first", "moved", "changed")] == [0, 0, 2]
    assert "the train data has changed" in capsys.readouterr().err


def test_a_model_without_its_state_is_not_overwritten(small_data, finished, capsys):
    (finished / "resume.safetensors").unlink()
    assert train(small_data, finished, *FLAGS) == 2
    assert "would overwrite the model" in capsys.readouterr().err


def test_two_runs_cannot_share_a_folder(small_data, finished, capsys):
    with owned_folder(finished, "run"):
        assert train(small_data, finished, *FLAGS) == 2
    assert "in use" in capsys.readouterr().err


def test_a_full_disk_leaves_the_checkpoint_whole(small_data, finished, monkeypatch, capsys):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = contents(finished)
    at_step(monkeypatch, 72, lambda _: monkeypatch.setattr(os, "fsync", full))
    assert train(small_data, finished, *FLAGS, "--steps=75") == 2
    assert "No space left" in capsys.readouterr().err
    assert contents(finished) == before


@pytest.mark.parametrize("value", [float("nan"), 1e6])
def test_divergence_leaves_the_checkpoint_whole(small_data, finished, monkeypatch, capsys, value):
    before = contents(finished)
    at_step(monkeypatch, 72, lambda learner: learner.model.decoder.norm.bias.data.fill_(value))
    assert train(small_data, finished, *FLAGS, "--steps=75") == 2
    assert "no longer finite" in capsys.readouterr().err
    assert contents(finished) == before


def test_early_stopping_keeps_the_best_weights_across_a_resume(small_data, tmp_path, monkeypatch):
    scores, kept = iter([10, 30, 20, 25, 5]), []
    monkeypatch.setattr("nmt.training.loop.Scorer", lambda *_: Scripted())

    class Scripted:
        def bleu(self, texts):
            return next(scores)

    def interrupt(learner):
        kept.append((tmp_path / "model.safetensors").read_bytes())
        signal.raise_signal(signal.SIGINT)

    flags = ["--steps=500", "--set=train.validate_every=3", "--set=train.patience=2"]
    at_step(monkeypatch, 10, interrupt)
    assert [train(small_data, tmp_path, *flags) for _ in range(2)] == [130, 0]
    report = json.loads((tmp_path / "report.json").read_bytes())
    assert [report[key] for key in ("steps", "best_step", "stopped_early")] == [15, 6, True]
    assert [(tmp_path / "model.safetensors").read_bytes()] == kept


def test_repeated_signals_still_save(small_data, tmp_path, monkeypatch):
    signals = signal.SIGTERM, signal.SIGTERM, signal.SIGINT
    at_step(monkeypatch, 3, lambda _: list(map(signal.raise_signal, signals)))
    assert train(small_data, tmp_path, *FLAGS) == 130
    assert saved_state(tmp_path)[1]["step"] == 3


def test_a_file_that_windows_holds_for_a_moment_is_still_saved(small_data, tmp_path, monkeypatch):
    replace, refusals = Path.replace, [PermissionError()]

    def held_once(self, target):
        if target.name == "resume.safetensors" and refusals:
            raise refusals.pop()
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", held_once)
    assert train(small_data, tmp_path, "--steps=1") == 0
    assert not refusals
