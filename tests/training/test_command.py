import json
import subprocess
import sys
from types import SimpleNamespace

import pytest
from rich.console import Console

from nmt import Translator
from nmt.cli import run
from nmt.cli.progress import TrainingDisplay
from nmt.corpus.prepared import PreparedData
from nmt.training.position import Position
from tests.runs import TINY, train, train_flags


def report_of(folder):
    return json.loads((folder / "report.json").read_bytes())


def test_the_reported_scores_are_the_sacrebleu_commands(tiny_model):
    def sacrebleu(split, search):
        files = [tiny_model / f"{split}.reference.txt", "-i", tiny_model / f"{split}.{search}.txt"]
        command = [sys.executable, "-m", "sacrebleu", *files, "-tok", "zh", "-b", "-w", "4"]
        return pytest.approx(float(subprocess.check_output(command)), abs=1e-4)

    report = report_of(tiny_model)
    assert report["dev_bleu"] == sacrebleu("dev", "greedy")
    assert report["test"]["beam"]["bleu"] == sacrebleu("test", "beam")
    assert report["dev_bleu"] > 1


def test_the_reported_translations_are_what_a_user_gets(tiny_model, small_data):
    translations = Translator.load(tiny_model).translate(PreparedData.load(small_data).test.sources)
    written = (tiny_model / "test.beam.txt").read_text("utf-8").splitlines()
    assert [each.text for each in translations] == written


def test_the_curves_show_the_loss_falling(tiny_model):
    points = list(map(json.loads, (tiny_model / "curves.jsonl").read_text().splitlines()))
    losses = [point["loss"] for point in points if "loss" in point]
    assert losses[-1] < 0.7 * losses[0]
    assert points[-1] == {"step": 250, "dev_bleu": report_of(tiny_model)["dev_bleu"]}


def test_the_bar_shows_rate_loss_perplexity_and_time_left(
    small_data, tmp_path, monkeypatch, capsys
):
    terminal = Console(stderr=True, force_terminal=True, width=120, _environ={"TERM": "xterm"})
    monkeypatch.setattr("nmt.cli.progress.stderr", lambda: terminal)
    assert train(small_data, tmp_path, "--steps=25") == 0
    shown = capsys.readouterr().err
    first_dev_source = PreparedData.load(small_data).dev.sources[0]
    for part in ("━", "tokens/s", "loss", "ppl", "left", "dev BLEU", first_dev_source):
        assert part in shown


def test_the_rate_and_the_time_left_start_afresh_after_a_reverse_model(monkeypatch, capsys):
    clock = SimpleNamespace(perf_counter=iter([0, 100, 200, 220]).__next__)
    monkeypatch.setattr("nmt.cli.progress.time", clock)
    display, curves = TrainingDisplay(None), [{"loss": 1, "perplexity": 1}]
    for _ in ("reverse", "forward"):
        display.started("Training")
        display.stepped(Position(curves=curves), 0)
        display.stepped(Position(tokens=1000, curves=curves), 0.5)
    last = capsys.readouterr().err.splitlines()[-1]
    assert " 50 tokens/s" in last and "0:00:20 left" in last


@pytest.mark.parametrize(
    ("flag", "key", "value"), [("--epochs=1", "epochs", 1), ("--minutes=0.002", "seconds", 0.12)]
)
def test_each_budget_ends_the_run(small_data, tmp_path, flag, key, value):
    assert train(small_data, tmp_path, flag) == 0
    report = report_of(tmp_path)
    assert value <= report[key] and report["epochs"] < 20


def test_a_seed_fixes_the_weights(small_data, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        assert train(small_data, tmp_path / name, "--steps=2", f"--seed={seed}") == 0
    a, b, c = ((tmp_path / name / "model.safetensors").read_bytes() for name in "abc")
    assert a == b != c


def test_five_pairs_train_into_a_folder_named_after_them(small_corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = small_corpus.read_bytes().splitlines(keepends=True)[:5]
    (tmp_path / "five.tsv").write_bytes(b"".join(rows))
    assert run(["train", "--train", "five.tsv", "--src=zh", "--tgt=en", *TINY]) == 0
    assert report_of(tmp_path / "runs" / "five")["epochs"] == 20
    assert Translator.load("runs/five").translate(["你好。"])[0].text


def test_prepared_data_trains_with_no_segmenter(small_data, tmp_path):
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['spacy', 'jieba', 'opencc']));"
        "from nmt.cli import main; main()"
    )
    flags = train_flags(small_data, tmp_path, "--steps=2")
    subprocess.run([sys.executable, "-c", program, "train", *flags], check=True)
    assert report_of(tmp_path)["steps"] == 2


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--device=cuda:9", "--device cuda:9"),
        ("--steps=0", "train.steps"),
        ("--set=model.layers=2", "Unknown config key model.layers"),
        ("--src=de", "prepared with data.src=en"),
        ("--train=more.tsv", "already split"),
        ("--config=missing.yaml", "missing.yaml"),
    ],
)
def test_bad_input_gets_one_message(small_data, tmp_path, capsys, flag, message):
    assert train(small_data, tmp_path / "run", flag) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (tmp_path / "run").exists()


def test_a_folder_of_other_files_is_not_written_in(small_data, tmp_path):
    (tmp_path / "report.md").write_text("mine")
    assert train(small_data, tmp_path, "--steps=1") == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_sample_is_not_passed_off_as_another_language(tmp_path, capsys):
    assert run(["train", "--src=de", "--out", str(tmp_path)]) == 2
    assert "English and Chinese" in capsys.readouterr().err
