import json
from statistics import fmean, stdev

import pytest
import sacrebleu

from nmt import Translator
from nmt.cli import run
from nmt.config.load import load_config
from nmt.config.schema import Config
from nmt.corpus.prepared import PreparedData
from nmt.training.compare import pacing
from nmt.training.compare.variants import make_variants
from nmt.training.loop import Loop
from nmt.training.position import Position
from tests.runs import SAMPLE, TINY, saved_state, train

WITH, WITHOUT, SWITCH = "attention", "no attention", "model.attention=none"


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Flags for a few pairs, and for test lines of two sentences each."""
    folder = tmp_path_factory.mktemp("few")
    rows = (SAMPLE / "train.tsv").read_text("utf-8").splitlines()[::40]
    sides = [row.split("\t")[:2] for row in rows[:16]]
    doubled = [f"{a} {c}\t{b}{d}" for (a, b), (c, d) in zip(sides[::2], sides[1::2], strict=True)]
    for split, lines in {"test": doubled, "dev": rows[16:24], "train": rows[24:]}.items():
        (folder / f"{split}.tsv").write_text("\n".join(lines), "utf-8")
    return [f"--{split}={folder / split}.tsv" for split in ("train", "dev", "test")]


@pytest.fixture(scope="module")
def data(corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    assert run(["prepare", *corpus, "--threads=1", f"--out={folder}"]) == 0
    return folder


def compare(out, *flags, status=0):
    assert run(["compare", *TINY, f"--out={out}", *flags]) == status
    return None if status else json.loads((out / "report.json").read_bytes())


def outputs(out, variant, name, seed=1):
    return (out / variant / f"seed-{seed}/scored/{name}.txt").read_text("utf-8").splitlines()


def test_an_interrupted_comparison_resumes_and_reports(data, tmp_path, monkeypatch, capsys):
    out, flags = tmp_path / "out", [f"--data={data}", "--steps=12", "--seeds=2", "--beam=3"]
    step, steps = Loop._step, []

    def counted(self, delivery):
        steps.append(self.position.step)
        if len(steps) == 14:
            raise KeyboardInterrupt
        step(self, delivery)

    monkeypatch.setattr(Loop, "_step", counted)
    compare(out, *flags, status=130)
    figures = compare(out, *flags)
    assert len(steps) == 14 + 3 * 12  # the first run was not trained again

    references = PreparedData.load(data).test.references
    printed, page = capsys.readouterr().out, (out / "report.html").read_text("utf-8")
    assert [variant["name"] for variant in figures["variants"]] == [WITH, WITHOUT]
    for variant in figures["variants"]:
        lines = [outputs(out, variant["folder"], "test.beam", seed) for seed in (1, 2)]
        bleu = [sacrebleu.corpus_bleu(each, [references], tokenize="zh").score for each in lines]
        assert variant["test_beam"] == pytest.approx({"mean": fmean(bleu), "spread": stdev(bleu)})
        assert [(run["seed"], run["steps"]) for run in variant["runs"]] == [(1, 12), (2, 12)]
        assert f"{fmean(bleu):.1f} ± {stdev(bleu):.1f}" in printed
        assert f"{variant['name']}, beam 3" in page
    assert figures["frequency_in"] == "training data"
    assert (f"{WITH}, beam 3", f"{WITHOUT}, beam 3") in [
        (each["baseline"], each["system"]) for each in figures["comparisons"]
    ]

    assert train(data, tmp_path / "alone", "--steps=12", "--seed=2", f"--set={SWITCH}") == 0
    assert saved_state(tmp_path / "alone") == saved_state(out / "no_attention/seed-2")


def test_minutes_become_the_updates_of_the_slowest_and_stay(data, tmp_path, monkeypatch):
    trial, paces = pacing._steps_per_second, [9, 2]
    monkeypatch.setattr(pacing, "_steps_per_second", lambda *given: trial(*given) and paces.pop())
    monkeypatch.setattr(pacing, "_LONGEST_TRIAL", 0.01)
    # With this patience, a run of its own would stop after a few updates.
    flags = [f"--data={data}", "--set=train.validate_every=1", "--set=train.patience=1"]
    flags += ["--set=train.learning_rate=1e-9"]
    for minutes, steps in (0.035, 4), (0.04, 5):
        figures = compare(tmp_path, *flags, f"--minutes={minutes}")
        assert [variant["steps"]["mean"] for variant in figures["variants"]] == [steps, steps]


def test_the_pace_leaves_out_the_slow_start(tmp_path, monkeypatch):
    def slow_then_steady(config, out, observer, data):
        for step in range(100):
            observer.stepped(Position(seconds=3 + step / 4), 0.0)
        pytest.fail("the trial never ended")

    monkeypatch.setattr(pacing, "train", slow_then_steady)
    assert pacing.steps_in(2, [(Config(), None)], tmp_path) == 4 * 120


def test_with_back_translation_the_pace_is_the_forward_models(data, tmp_path, monkeypatch):
    step, sources = Loop._step, set()

    def watched(self, delivery):
        sources.add(self.data.settings.src)
        step(self, delivery)

    monkeypatch.setattr(Loop, "_step", watched)
    mono = {"target": str(tmp_path / "unread.zh"), "round_trips": 1}
    config = Config(model={"hidden_size": 8}, train={"minutes": 0.01, "device": "cpu"}, mono=mono)
    pacing.steps_in(0.01, [(config, PreparedData.load(data))], tmp_path)
    assert sources == {"en"}


def test_equal_time_leaves_the_budget_in_minutes(data, tmp_path):
    compare(tmp_path, f"--data={data}", "--minutes=0.001", "--equal-time")
    for variant in "attention", "no_attention":
        budget = json.loads((tmp_path / variant / "seed-1/report.json").read_bytes())["config"]
        assert (budget["train"]["minutes"], budget["train"]["steps"]) == (0.001, None)


def test_other_data_settings_get_their_own_data_and_lines_can_go_whole(corpus, tmp_path):
    variants = ["--variant=data.vocab_size=500", "--variant=base", "--variant=model.dropout=0"]
    compare(tmp_path, *corpus, *variants, "--set=data.vocab_size=600", "--steps=2", "--no-split")
    datas = [
        PreparedData.load(folder)
        for folder in sorted(tmp_path.glob("data*"))
        if "=" not in folder.name
    ]
    assert [each.pipeline.source.vocab_size for each in datas] == [500, 600]
    translator = Translator.load(tmp_path / "base/seed-1", "cpu")
    whole, split = (
        [each.text for each in translator.translate(datas[1].test.sources, split=split)]
        for split in (False, True)
    )
    assert outputs(tmp_path, "base", "test.beam") == whole != split


def test_variants_must_share_their_test_set(corpus, tmp_path, capsys):
    other = corpus[1].replace("--dev", "--variant=data.test")
    compare(tmp_path, *corpus, other, "--steps=1", status=2)
    assert "would be scored on different sentences" in capsys.readouterr().err
    assert not list(tmp_path.glob("*/seed-1"))


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--variant=lstm", "needs KEY=VALUE"),
        ("--variant=model.atention=none", "Did you mean model.attention"),
        ("--variant=train.steps=5", "Give --steps"),
        ("--variant=model.dropout=0 model.dropout=0.1", "twice"),
        ("--variant=data.vocab_size=500", "--train, not --data"),
        ("--equal-time", "needs a budget in --minutes"),
    ],
)
def test_mistakes_are_found_before_anything_is_written(data, tmp_path, capsys, flag, message):
    compare(tmp_path / "out", f"--data={data}", "--steps=1", flag, status=2)
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_variants_as_people_type_them():
    def settle(changes):
        return load_config(None, {}, [f"{key}={value}" for key, value in changes.items()])

    typed = r" model.dropout = 0.1, vectors.source=C:\my files\a.vec  model.cell=lstm"
    first, second = make_variants([typed, typed.replace("my", "our")], settle)
    assert first.name == "model.dropout=0.1 vectors.source=a.vec model.cell=lstm"
    assert first.config.vectors.source == r"C:\my files\a.vec"
    assert (first.name, first.folder) != (second.name, second.folder)
    assert [each.name for each in make_variants([SWITCH], settle)] == ["base", SWITCH]
