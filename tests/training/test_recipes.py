"""Noise, back-translation, consistency, averaging and fine-tuning, through the command."""

import json
import shutil
import signal
from unittest.mock import Mock

import pytest
import torch

from nmt import Translator
from nmt.checkpoint.model_folder import load_model
from nmt.checkpoint.tensors import load_tensors
from nmt.cli import run
from nmt.corpus.prepared import PreparedData
from nmt.training import start
from nmt.training.learner import Learner
from tests.runs import SAMPLE, TINY, saved_state, train


def rows_of(path):
    return [row.split("\t") for row in path.read_text("utf-8").splitlines()]


def write_rows(path, rows):
    path.write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")
    return path


def report_of(folder):
    return json.loads((folder / "report.json").read_bytes())


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A few pairs, prepared, and other sentences of both languages. One of those is in dev."""
    folder, rows = tmp_path_factory.mktemp("little"), rows_of(SAMPLE / "train.tsv")
    write_rows(folder / "pairs.tsv", rows[1::40])
    flags = ["--set=data.vocab_size=900", "--threads=1", "--out", str(folder / "data")]
    assert run(["prepare", "--train", str(folder / "pairs.tsv"), *flags]) == 0
    others = [*rows[2::200], rows_of(folder / "data" / "dev.tsv")[0]]
    for side, language in enumerate(("en", "zh")):
        write_rows(folder / f"mono.{language}", [[row[side]] for row in others])
    return folder


def interrupt_at(monkeypatch, *counts):
    learn, calls = Learner.learn, []

    def watched(*arguments):
        calls.append(None)
        if len(calls) in counts:
            signal.raise_signal(signal.SIGINT)
        return learn(*arguments)

    monkeypatch.setattr(Learner, "learn", watched)


@pytest.mark.parametrize(
    "flags",
    [
        "augment.eda=0.2 augment.tfidf=0.2 augment.word_dropout=0.1 augment.bpe_dropout=0.1",
        "consistency.method=rdrop",
        "consistency.method=mixup",
        "consistency.annealing=linear",
        "mono.source={}/mono.en consistency.confidence=0",
        "mono.source={}/mono.en consistency.method=mixmatch",
        "train.average_steps=5",
    ],
)
def test_a_method_changes_the_run_and_resumes_exactly(files, tmp_path, monkeypatch, flags):
    flags = ["--steps=12", *(f"--set={flag.format(files)}" for flag in flags.split())]
    assert train(files / "data", tmp_path / "plain", "--steps=12") == 0
    assert train(files / "data", tmp_path / "unbroken", *flags) == 0
    interrupt_at(monkeypatch, 5)
    assert [train(files / "data", tmp_path / "broken", *flags) for _ in range(2)] == [130, 0]
    assert saved_state(tmp_path / "broken") == saved_state(tmp_path / "unbroken")
    plain, ours = ((tmp_path / x / "model.safetensors").read_bytes() for x in ("plain", "broken"))
    assert plain != ours
    assert str(files) not in (tmp_path / "broken" / "report.json").read_text("utf-8")


def test_back_translation_fits_the_budget_and_resumes_in_either_stage(files, tmp_path, monkeypatch):
    flags = ["--steps=100", "--mono", str(files / "mono.zh"), "--set=mono.samples=2"]
    flags += ["--set=mono.decoding=sample"]
    assert train(files / "data", tmp_path / "unbroken", *flags) == 0
    interrupt_at(monkeypatch, 10, 50)
    assert [train(files / "data", tmp_path / "run", *flags) for _ in range(3)] == [130, 130, 0]
    assert saved_state(tmp_path / "run") == saved_state(tmp_path / "unbroken")
    reverse, forward = report_of(tmp_path / "run" / "reverse"), report_of(tmp_path / "run")
    assert (reverse["config"]["data"]["src"], reverse["steps"], forward["steps"]) == ("zh", 30, 70)
    assert forward["reverse_seconds"] > reverse["seconds"] > reverse["reverse_seconds"] == 0
    *given, in_dev = (line for [line] in rows_of(files / "mono.zh"))
    targets = {target for _, target in rows_of(tmp_path / "run" / "synthetic.tsv")}
    assert set() < targets <= set(given)
    assert in_dev not in targets
    real = PreparedData.load(files / "data").train
    assert forward["epochs"] < 70 * 400 / len(real.target.values)


def test_round_trips_pair_new_sources_with_the_real_targets(files, tmp_path):
    flags = ["--steps=60", "--set=mono.round_trips=3"]
    assert train(files / "data", tmp_path, *flags, "--set=mono.reverse_share=0.8") == 0
    real, made = rows_of(files / "data" / "train.tsv"), rows_of(tmp_path / "synthetic.tsv")
    assert len(real) < len({*map(tuple, made)}) <= 3 * len(real)
    assert {target for _, target in made} <= {target for _, target in real}


def test_changed_untranslated_text_is_refused_but_moved_text_is_not(files, tmp_path, capsys):
    def train_with(name):
        return train(files / "data", tmp_path / "run", "--steps=1", "--mono-source", str(name))

    moved = shutil.copy(files / "mono.en", tmp_path / "moved.txt")
    changed = write_rows(tmp_path / "mono.en", [["Something else."]])
    assert list(map(train_with, (files / "mono.en", moved, changed))) == [0, 0, 2]
    assert "mono.source data has changed" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--mono={}/absent.txt", "absent.txt"),
        ("--mono={}/mono.en", "not in zh"),
        ("--mono-source={}/mono.zh", "not in en"),
        ("--mono={}/pairs.tsv", "pairs"),
        ("--mono={0}/mono.zh --mono-source={0}/mono.zh", "not in en"),
        ("--mono={}/mono.zh --set=augment.eda=0.1 --set=augment.synonyms=absent", "absent"),
        ("--set=mono.round_trips=1 --set=vectors.source={}/absent.vec", "absent.vec"),
        ("--set=consistency.method=uda", "--mono-source"),
        ("--mono-source={}/mono.en --set=consistency.method=rdrop", "--mono-source"),
    ],
)
def test_a_mistake_is_named_before_any_training(files, tmp_path, capsys, flags, message):
    assert train(files / "data", tmp_path, *flags.format(files).split()) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.rglob("*.safetensors"))


def test_the_kept_weights_are_the_average(files, tmp_path):
    assert train(files / "data", tmp_path, "--steps=30", "--set=train.average_steps=9") == 0
    state, kept = (load_tensors(tmp_path / f"{x}.safetensors")[0] for x in ("resume", "model"))
    name = "decoder.readout.weight"
    assert torch.equal(kept[name], state[f"average.{name}"].half())
    assert not torch.equal(kept[name], state[f"weight.{name}"].half())


def fine_tune(model, files, out, *more):
    flags = ["--init", str(model), "--train", str(files / "pairs.tsv"), "--out", str(out)]
    return run(["train", *flags, "--device=cpu", "--threads=1", *more])


def test_fine_tuning_starts_from_the_model_and_leaves_it_alone(tiny_model, files, tmp_path):
    before = (tiny_model / "model.safetensors").read_bytes()
    assert (
        fine_tune(tiny_model, files, tmp_path, "--steps=1", "--set=train.learning_rate=1e-9") == 0
    )
    lines = ["I like this city.", "Where is the station?"]
    assert Translator.load(tmp_path).translate(lines) == Translator.load(tiny_model).translate(
        lines
    )
    assert fine_tune(tiny_model, files, tiny_model, "--steps=1") == 2
    assert (tiny_model / "model.safetensors").read_bytes() == before


def test_the_weights_to_start_from_are_read_once(tiny_model, files, tmp_path, monkeypatch):
    read = []
    monkeypatch.setattr(start, "load_model", lambda path: read.append(path) or load_model(path))
    flags = ["--steps=60", "--set=mono.round_trips=1", "--set=mono.reverse_share=0.8", *TINY]
    assert [fine_tune(tiny_model, files, tmp_path, *flags) for _ in range(2)] == [0, 0]
    assert read == [tiny_model]


def test_a_shipped_model_is_found_by_name(files, tmp_path):
    assert fine_tune("zh-en", files, tmp_path, "--steps=1") == 0
    assert "station" in Translator.load(tmp_path).translate(["车站在哪里？"])[0].text


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--set=model.hidden_size=64", "model.hidden_size=48"),
        ("--set=data.vocab_size=999", "data.vocab_size=1500"),
        ("--tgt=de", "translates en to zh"),
    ],
)
def test_what_the_model_decides_cannot_change(tiny_model, files, tmp_path, capsys, flag, message):
    assert fine_tune(tiny_model, files, tmp_path, flag) == 2
    assert message in capsys.readouterr().err


def test_data_prepared_with_another_vocabulary_is_refused(tiny_model, files, tmp_path, capsys):
    flags = ["--data", str(files / "data"), "--init", str(tiny_model), "--out", str(tmp_path)]
    assert run(["train", *flags, *TINY]) == 2
    assert "another vocabulary" in capsys.readouterr().err


def test_deep_layers_thaw_last_and_learn_slowest(tiny_model, files, tmp_path):
    def moved(name, *flags):
        flags = ["--steps=1", "--set=train.warmup_steps=0", "--set=train.weight_decay=0", *flags]
        flags += ["--set=train.learning_rate=0.04"]
        assert fine_tune(tiny_model, files, tmp_path / name, *flags) == 0
        old, new = (load_model(each)[0].state_dict() for each in (tiny_model, tmp_path / name))
        names = "decoder.readout", "decoder.bridge", "encoder.embedding"
        return [(new[f"{x}.weight"] - old[f"{x}.weight"]).abs().max().item() for x in names]

    # Adam's first step moves a weight by the learning rate.
    assert moved("thaw", "--set=train.unfreeze=0.5") == pytest.approx([0.04, 0, 0], rel=0.1)
    slowed = moved("decay", "--set=train.layer_decay=0.5")
    assert slowed == pytest.approx([0.04, 0.02, 0.005], rel=0.15)


def test_a_run_that_learnt_nothing_does_not_bind_its_folder(files, tmp_path, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(Learner, "learn", Mock(side_effect=MemoryError))
        assert train(files / "data", tmp_path, "--steps=1", "--set=mono.round_trips=1") == 2
    assert train(files / "data", tmp_path, "--steps=1") == 0


def test_a_reverse_model_that_finishes_nothing_is_named(files, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("nmt.training.back_translation._translations", lambda *_: [])
    assert train(files / "data", tmp_path, "--steps=1", "--set=mono.round_trips=1") == 2
    assert "larger budget" in capsys.readouterr().err


def test_with_prepared_data_the_encoding_is_the_untranslated_texts(files, tmp_path):
    (tmp_path / "a.txt").write_bytes((files / "mono.en").read_text("utf-8").encode("utf-16-le"))
    flags = ["--steps=1", f"--mono-source={tmp_path}/a.txt", "--encoding=utf-16-le"]
    assert train(files / "data", tmp_path / "run", *flags) == 0


def test_a_dictionary_must_be_the_one_that_the_ids_came_from(files, tmp_path, capsys):
    own, other = (
        f"--set=data.dictionary={write_rows(tmp_path / name, [[word]])}"
        for name, word in (("own.txt", "云原生"), ("other.txt", "元宇宙"))
    )
    data, first = tmp_path / "data", tmp_path / "first"
    flags = ["--set=data.vocab_size=900", "--threads=1", own, f"--out={data}"]
    assert run(["prepare", "--train", str(files / "pairs.tsv"), *flags]) == 0
    assert [train(data, first, "--steps=1", each) for each in (other, own)] == [2, 0]
    tuned = [fine_tune(first, files, tmp_path / "next", "--steps=1", x) for x in (other, own)]
    assert tuned == [2, 0]
    assert capsys.readouterr().err.count("with the words of") == 2
