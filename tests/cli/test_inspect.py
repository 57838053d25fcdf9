import re

import pytest

from nmt.cli import run
from nmt.corpus.prepared import PreparedData
from tests.runs import ROOT

PAIRS = ROOT / "tests" / "fixtures" / "inputs" / "pairs" / "clean.tsv"


@pytest.fixture
def inspect(capsys):
    def printed(*arguments):
        capsys.readouterr()
        assert run(["inspect", *map(str, arguments)]) == 0
        return " ".join(capsys.readouterr().out.split())

    return printed


def test_a_sentence_at_each_stage(inspect, small_data):
    printed = inspect("I don't <i>like</i>  it.", "--data", small_data)
    source = PreparedData.load(small_data).pipeline.source
    ids = " ".join(map(str, source.encode("I don't like it.")))
    assert "after markup I don't like it. after spaces" in printed
    assert "cleaned I don't like it. words I | do | n't | like | it | ." in printed
    assert f"subwords ▁I ▁do n't ▁like ▁it . </s> ids {ids} 3" in printed
    assert re.search(r"like 1 \d+ \d\.\d{3} 0\.\d{3}", printed)
    first, second = re.findall(r"\[([\d, ]+)\]", printed)
    assert first.count(",") == second.count(",")
    assert ", 3, 0" in first + second


def test_a_model_folder_and_the_target_side(inspect, small_data):
    printed = inspect("我喜歡你。", "--model", small_data)
    assert "parts of speech 我/r 喜欢/v 你/r 。/x subwords <s>" in printed
    assert "sentences of the sample corpus" in printed
    assert "<s>" not in inspect("Hi.", "--data", small_data)
    assert "<s>" in inspect("Hi.", "--data", small_data, "--side", "target")


def test_settings_can_be_tried_on_a_raw_corpus(inspect):
    steps = "--set=data.clean.stem=true", "--set=data.clean.variants=[[u, you]]"
    assert "cleaned you like cat words" in inspect("u liked cats", "--train", PAIRS, *steps)


def test_a_corpus(inspect):
    printed = inspect("--train", PAIRS, "--set", "data.max_length=4")
    assert "train 4 dev 1 test 1" in printed
    assert "4-4 4 #################### 4 ####################" in printed
    assert re.search(r"zh dev \d+ [\d.]+% [\d.]+% [\d.]+%", printed)
    assert "4 training pairs (100.0%)" in printed


@pytest.mark.parametrize("side", ["source", "target"])
def test_text_stays_text(inspect, small_data, side):
    printed = inspect("\x1b]0;x\x07[bold]a\u202e", "", "😀", "--data", small_data, "--side", side)
    assert "raw \\x1b]0;x\\x07[bold]a\\u202e" in printed
    assert printed.isprintable()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--data", "nowhere"], "holds no prepared data"),
        (["--data", "a", "--set", "data.vocab_size=500"], "Give one of"),
        (["x" * 6000], "at most 5,000"),
    ],
)
def test_mistakes(arguments, message, capsys):
    assert run(["inspect", *arguments]) == 2
    assert message in capsys.readouterr().err


def test_segmenters_side_by_side(inspect, tmp_path):
    (tmp_path / "words.txt").write_text("云原生", "utf-8")
    settings = "--set=data.segmenter=forward", f"--set=data.dictionary={tmp_path / 'words.txt'}"
    printed = inspect("云原生研究生命", "--train", PAIRS, *settings)
    assert "jieba 云原生 | 研究 | 生命 forward (in use) 云原生 | 研究生 | 命 backward" in printed
    assert "none 云原生 | 研究生命" in printed


def test_unknown_words_are_counted(inspect):
    printed = inspect("--train", PAIRS, "--set=data.source_units=words", "--set=data.min_count=99")
    assert re.search(r"en dev \d+ 0.0% 0.0% 0.0% 100.0%", printed)
