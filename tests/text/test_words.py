import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.text import english, words
from nmt.text.chinese import likeliest
from nmt.text.words import Segmenter
from tests.runs import ROOT, SAMPLE

ENGLISH = Segmenter("en")
PAIRS = [line.split("\t") for line in (SAMPLE / "train.tsv").read_text("utf-8").splitlines()]


@pytest.fixture(scope="module")
def exceptions():
    return english.read_exceptions(ENGLISH.exceptions)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Don't go, Mr. Li.", ["Do", "n't", " go", ",", " Mr.", " Li", "."]),
        ("de", "Gut, z.B. hier.", ["Gut", ",", " z.B.", " hier", "."]),
        ("zh", "我用iPhone15拍的 照片。", ["我", "用", "iPhone15", "拍", "的", " 照片", "。"]),
        ("ja", "猫がいます。", ["猫", "がいます", "。"]),
        ("th", "สวัสดี ครับ", ["สวัสดี", " ครับ"]),
        ("ko", "안녕 세상!", ["안녕", " 세상", "!"]),
        ("qq", "no rules.", ["no", " rules", "."]),
    ],
)
def test_words(language, text, expected):
    assert Segmenter(language)(text) == expected


def test_plain_english_equals_spacy_on_the_sample(exceptions):
    chunks = {chunk for pair in PAIRS for chunk in pair[0].split()}
    plain = {chunk: split for chunk in chunks if (split := english.split_plain(chunk, exceptions))}
    assert len(plain) > 0.99 * len(chunks)
    assert plain == {chunk: ENGLISH.split_with_spacy(chunk) for chunk in plain}


def test_plain_english_equals_spacy_among_punctuation(exceptions):
    bodies = "o D I 8 em Mr DNA aB U.S a.m CO2 A-1 x-ray e-book 1,000 20th 5km can't James's well-I"
    ends = ["", *".,?!:)'’\"%", "...", ".,", '."', ").", "?!", "'.", "%.", ":)", ".)"]
    chunks = [a + b + c for a in ("", *"\"'‘($") for b in bodies.split() for c in ends]
    plain = {chunk: split for chunk in chunks if (split := english.split_plain(chunk, exceptions))}
    assert len(plain) > len(chunks) / 2
    assert plain == {chunk: ENGLISH.split_with_spacy(chunk) for chunk in plain}


def test_hanzi_are_cut_as_jieba_cuts_them():
    runs = [run for pair in PAIRS[::10] for _, run, _ in words._RUN.findall(pair[1]) if run]
    for run in [*runs, "𠀀㐀你好〇"]:
        jieba = likeliest.jieba_tokenizer()
        assert likeliest.cut(jieba, run) == jieba.lcut(run, HMM=False)


def test_spacy_never_gets_a_long_run_on_which_it_is_quadratic(monkeypatch):
    segmenter = Segmenter("de")
    monkeypatch.setattr(segmenter, "split_with_spacy", lambda chunk: pytest.fail(chunk))
    assert segmenter("!" * 4000) == ["!"] * 4000


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(st.sampled_from("ab' .!\u3000\xa0好的か1") | st.characters(codec="utf-8")))
def test_words_lose_nothing(text):
    assert "".join(ENGLISH(text)) == "".join(Segmenter("zh")(text)) == text


def test_jieba_is_silent_and_leaves_no_cache(tmp_path):
    code = (
        f"import tempfile; tempfile.tempdir = {str(tmp_path)!r}\n"
        "from nmt.inspection.parts_of_speech import tag_words\n"
        "from nmt.text.words import Segmenter\n"
        "assert tag_words(Segmenter('zh')('\\u6211\\u559c\\u6b22'), 'zh') == ['r', 'v']"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("code", ["eng", "en-US", "EN_gb"])
def test_every_code_for_english_splits_as_english(code):
    assert Segmenter(code)("I can't.") == ["I", " ca", "n't", "."]
    assert Segmenter(code).exceptions == Segmenter("en").exceptions
