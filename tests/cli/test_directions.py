"""`translate` with no --model, on the shipped models, whatever they write."""

import json
import sys
from functools import cache
from pathlib import Path

import pytest

from nmt import Translator
from nmt.bundle import SHIPPED_MODELS
from nmt.cli import run
from nmt.cli.directions import Directions
from nmt.cli.guessing import language_of_line
from nmt.cli.prompt import Prompt
from nmt.cli.streams import all_in_one_language
from nmt.config.request import Request

pytestmark = pytest.mark.usefixtures("scratch_folder")

ENGLISH, CHINESE = "Where is the station?", "我的车站在哪里？"
load_once = cache(Translator.load)


def shipped(src, *lines):
    return [each.text for each in load_once(SHIPPED_MODELS[src]).translate(lines)]


@pytest.fixture
def loads(monkeypatch):
    """The names of the models that are loaded."""
    names = []

    def load(folders, **_):
        names.append(folders[0].name)
        return load_once(*folders)

    monkeypatch.setattr(Translator, "load", load)
    return names


@pytest.fixture
def translate(loads, capsys):
    def translate(*arguments, status=0):
        assert run(["translate", *arguments]) == status
        out, err = capsys.readouterr()
        return out.splitlines(), err

    return translate


def test_each_argument_has_its_own_direction(translate):
    lines, err = translate(ENGLISH, CHINESE, ENGLISH)
    assert lines == shipped("en", ENGLISH) + shipped("zh", CHINESE) + shipped("en", ENGLISH)
    assert list(map(language_of_line, lines)) == ["zh", "en", "zh"]
    assert err == ""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_file_has_one_direction_and_loads_one_model(translate, loads, encoding):
    text = ["", "Hi.", CHINESE, "Bye.", CHINESE]
    Path("in.txt").write_bytes("\r\n".join(text).encode(encoding))
    lines, err = translate("--input", "in.txt")
    assert lines == shipped("zh", *text)
    assert loads == ["zh-en"]
    assert err.count("looks like") == 1
    assert "line 2 looks like en" in err


def test_a_third_language_gets_one_warning_unless_the_language_is_named(
    translate, capsys, monkeypatch
):
    text, warning = [CHINESE, "駅はどこですか？", "ありがとう"], "neither English nor Chinese"
    Path("in.txt").write_bytes("\n".join(text).encode())
    monkeypatch.setattr("nmt.cli.batches.BATCH_LINES", 1)
    for arguments in text, ["--input", "in.txt"]:
        lines, err = translate(*arguments)
        assert (len(lines), err.count(warning), text[1] in err) == (3, 1, True)
        assert warning not in translate(*arguments, "--src=zh")[1]

    prompt = Prompt(Directions([], Translator.load), Request())
    for entry in text:
        prompt.answer(entry)
    assert capsys.readouterr().err.count(warning) == 2


def test_a_pipe_is_guessed_too(translate, monkeypatch):
    Path("stdin").write_bytes(f"\n{CHINESE}\n".encode())
    with Path("stdin").open("rb") as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        assert translate() == (shipped("zh", "", CHINESE), "")


def test_a_slow_pipe_is_answered_before_its_first_words_and_then_keeps_their_language():
    arrivals = iter([[""], ["42"], [CHINESE], [ENGLISH]])
    routed = all_in_one_language(arrivals, Directions([], pytest.fail))
    assert next(routed) == (None, [""])
    assert arrivals.__length_hint__() == 3
    assert [src for src, _ in routed] == [None, "zh", "zh"]


@pytest.mark.parametrize("flag", ["--src=zh", "--src=zh-CN", "--tgt=en"])
def test_a_named_language_overrides_the_guess(translate, loads, flag):
    lines, err = translate(ENGLISH, flag)
    assert lines == shipped("zh", ENGLISH)
    assert "looks like" not in err
    assert loads == ["zh-en"]


@pytest.mark.parametrize(
    "flags",
    [["--src=de"], ["--src=en", "--tgt=en"], ["--src=zh", f"--model={SHIPPED_MODELS['en']}"]],
)
def test_a_direction_that_no_model_has_is_refused(translate, flags):
    assert "Name one with --model" in translate(ENGLISH, *flags, status=2)[1]


def test_a_named_model_is_used_whatever_the_text(translate):
    lines, _ = translate(CHINESE, "--model", str(SHIPPED_MODELS["en"]), "--format", "jsonl")
    assert [json.loads(lines[0])["text"]] == shipped("en", CHINESE)


@pytest.mark.parametrize("columns", [[], ["--glossary-columns=1,2"], ["--glossary-columns=2,1"]])
def test_the_glossary_follows_the_direction(translate, columns):
    Path("terms.tsv").write_bytes("depot\t驿站\n".encode())
    lines, _ = translate("Where is the depot?", "驿站在哪里？", "--glossary", "terms.tsv", *columns)
    assert "驿站" in lines[0]
    assert "depot" in lines[1]


def test_the_prompt_guesses_for_each_line_unless_told(loads, capsys):
    Path("terms.tsv").write_bytes("depot\t驿站\n".encode())
    prompt = Prompt(Directions([], Translator.load), Request())
    for entry in f"{CHINESE}\n{ENGLISH}", ":src zh", ENGLISH, ":src auto", ENGLISH:
        prompt.answer(entry)
    expected = [("zh", CHINESE), ("en", ENGLISH), ("zh", ENGLISH), ("en", ENGLISH)]
    assert capsys.readouterr().out.splitlines() == [shipped(*each)[0] for each in expected]
    assert loads == ["zh-en", "en-zh"]

    for entry in ":glossary terms.tsv", "驿站在哪里？", "Where is the depot?":
        prompt.answer(entry)
    english, chinese = capsys.readouterr().out.splitlines()
    assert "depot" in english
    assert "驿站" in chinese


def test_a_model_that_lacks_its_option_is_not_translated_as_text(translate):
    folder = str(SHIPPED_MODELS["en"])
    lines, err = translate("--model", folder, folder, ENGLISH, status=2)
    assert (lines, "Put --model before each" in err) == ([], True)


@pytest.mark.parametrize(
    ("flags", "name"), [([], "en-zh"), (["--src=zh-CN"], "zh-en"), (["--tgt=en"], "zh-en")]
)
def test_the_languages_pick_the_shipped_model_to_evaluate(flags, name, monkeypatch, capsys):
    monkeypatch.setattr(Translator, "load", lambda folder, **_: load_once(folder))
    Path("test.tsv").write_text(f"{ENGLISH}\t{CHINESE}\n", encoding="utf-8")
    assert run(["evaluate", "--test", "test.tsv", "--json", *flags]) == 0
    assert Path(json.loads(capsys.readouterr().out)["systems"][0]["name"]).name == name
