import multiprocessing
import pickle
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt import Translator, UserError
from nmt.checkpoint.model_folder import load_model, new_model
from nmt.evaluation.metrics import bleu
from nmt.fast.workers import torch_threads
from nmt.limits import MAX_SENTENCE_TOKENS
from nmt.tokens import EOS
from tests.runs import SAMPLE

ROWS = [row.split("\t") for row in (SAMPLE / "dev.tsv").read_text("utf-8").splitlines()]
SOURCES, REFERENCES = [row[0] for row in ROWS], [row[1] for row in ROWS]


@pytest.fixture(scope="module")
def translator():
    return Translator.load(device="cpu")


def texts(translator, lines, **options):
    return [each.text for each in translator.translate(lines, **options)]


@pytest.mark.parametrize("precision", ["fp32", "auto"])
def test_a_line_is_the_same_alone_and_in_a_batch(precision):
    translator = Translator.load(device="cpu", precision=precision)
    lines = [*SOURCES[:40], "we want to go home and " * 10]
    alone = [texts(translator, [line], split=False)[0] for line in lines]
    assert texts(translator, lines, split=False) == alone


def test_the_fast_defaults_agree_with_plain_exact_search(translator):
    plain = Translator.load(device="cpu", precision="fp32", fast=False)
    expected, ours = texts(plain, SOURCES, exact=True), texts(translator, SOURCES)
    assert texts(Translator.load(device="cpu", precision="fp32"), SOURCES, exact=True) == expected
    assert bleu(ours, [REFERENCES], "zh") > bleu(expected, [REFERENCES], "zh") - 0.7
    assert bleu(ours, [REFERENCES], "zh") > 25


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.text(max_size=30) | st.sampled_from(["", " ", "\u3000", *SOURCES[:5]]), max_size=5)
)
def test_each_line_gets_one_line(translator, lines):
    for line, text in zip(lines, texts(translator, lines), strict=True):
        assert "\n" not in text
        if not line.strip():
            assert text == ""
        elif any(map(str.isalnum, line)):
            assert text.strip()


@pytest.mark.parametrize("beam", [3, 5])
def test_nbest_is_full_sorted_and_distinct_and_leaves_the_best_alone(translator, beam):
    lines = [*SOURCES[:30], " ".join(SOURCES[:3])]
    results = translator.translate(lines, beam=beam, nbest=3)
    assert [each.nbest[0].text for each in results] == texts(translator, lines, beam=beam)
    for result in results:
        scores = [each.score for each in result.nbest]
        assert scores == sorted(scores, reverse=True)
        assert len({each.text for each in result.nbest}) == 3


def test_a_paragraph_keeps_every_sentence(translator):
    sentences = ["I am a student.", "Where is the station?", "It is cold today!"] * 50
    assert texts(translator, [" ".join(sentences)]) == ["".join(texts(translator, sentences))]


def test_the_length_penalty_lengthens(translator):
    short, long = (
        "".join(texts(translator, SOURCES[:50], length_penalty=x, exact=True)) for x in (0, 2)
    )
    assert len(short) < len(long)


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("Please visit https://example.com/a?b=1&c=2 today.", "https://example.com/a?b=1&c=2"),
        ("Write to li.wei@example.org if you can.", "li.wei@example.org"),
        ("I met @night_owl yesterday.", "@night_owl"),
        ("I love 🍕 very much.", "🍕"),
        ("My room number is 4172.", "4172"),
        ("There are 200 million people in this country.", "2亿"),
    ],
)
def test_spans_arrive_where_the_model_puts_them(translator, line, kept):
    [result] = translator.translate([line])
    assert result.text.count(kept) == 1
    assert not result.forced


def test_capitals_and_width_change_nothing(translator):
    forms = ["Where is the station?", "WHERE IS THE STATION?", "where is the station?"]
    assert len(set(texts(translator, [*forms, "Ｗｈｅｒｅ ｉｓ ｔｈｅ ｓｔａｔｉｏｎ？"]))) == 1


def test_alignments_point_at_the_word_being_translated(translator):
    [[alignment]] = (
        each.alignments for each in translator.translate(["My dog likes water."], alignments=True)
    )
    weights = np.array(alignment.weights)
    assert weights.shape == (len(alignment.target), len(alignment.source))
    assert weights.sum(axis=1) == pytest.approx(1)
    row = next(row for row, unit in enumerate(alignment.target) if "狗" in unit)
    assert "dog" in alignment.source[weights[row].argmax()]


def test_a_model_without_attention_has_no_alignments(tiny_model):
    model, pipeline = load_model(tiny_model)
    plain = new_model(model.settings.model_copy(update={"attention": "none"}), pipeline)
    with pytest.raises(UserError, match="no attention"):
        Translator(plain.eval(), pipeline).translate(["Hello."], alignments=True)


def test_output_that_never_ends_is_flagged(tiny_model):
    model, pipeline = load_model(tiny_model)
    model.decoder.output_bias[EOS] = -100
    assert Translator(model, pipeline).translate(["Hello."])[0].cut_off


def test_a_line_too_long_to_translate_whole_is_refused_and_not_cut(translator):
    with pytest.raises(UserError, match="--no-split"):
        translator.translate(["go " * MAX_SENTENCE_TOKENS], split=False)


@pytest.mark.parametrize(
    "options", [{"beam": 0}, {"beam": 10**6}, {"nbest": 6}, {"glossary_mode": "x"}]
)
def test_bad_options_are_refused(translator, options):
    with pytest.raises(UserError):
        translator.translate(["Hello."], **options)


def test_one_string_is_not_taken_for_a_list_of_letters(translator):
    with pytest.raises(TypeError, match="list of lines"):
        translator.translate("Hello.")


def test_a_missing_value_is_named(translator):
    with pytest.raises(TypeError, match="line 2 is nan"):
        translator.translate(["Hello.", float("nan")])


@pytest.mark.parametrize(
    "line", ["Call 1, 2, 3, 4.", "It fell from 80 to 60.", "Take 7 or 5 or 6."]
)
def test_a_series_of_numbers_keeps_its_order(translator, line):
    for candidate in translator.translate([line], nbest=5)[0].nbest:
        assert re.findall("[0-9]+", candidate.text) == re.findall("[0-9]+", line)


@pytest.mark.parametrize("line", ["Mr. Wang lives in room 4172.", "My phone number is 555-0199."])
def test_a_number_that_is_no_year_is_not_called_one(translator, line):
    assert "年" not in texts(translator, [line])[0]


def test_a_year_and_a_count_of_years_are_called_so(translator):
    results = texts(translator, ["He was born in 1985.", "I lived there for 12 years."])
    assert ["1985年" in results[0], "12年" in results[1]] == [True, True]


def test_a_translator_survives_pickling(translator):
    assert texts(pickle.loads(pickle.dumps(translator)), SOURCES[:9]) == texts(
        translator, SOURCES[:9]
    )


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="needs fork")
def test_a_translator_survives_a_fork(translator):
    expected = texts(translator, SOURCES[:30])
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(texts(translator, SOURCES[:30]) != expected), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_loading_leaves_the_callers_torch_as_it_was():
    def state():
        return torch.get_rng_state().tolist(), ThreadPoolExecutor().submit(
            torch.get_num_threads
        ).result()

    with torch_threads(3):
        before = state()
        Translator.load(device=torch.device("cpu"), threads=2).translate(SOURCES[:30])
        assert state() == before
