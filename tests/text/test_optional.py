import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.config.data import CleanSettings, DataSettings
from nmt.errors import UserError
from nmt.text.cleaning import Cleaner
from nmt.text.optional import BOTH_SIDES, SOURCE_ONLY, refuse_idle_steps

CASES = [
    ("lowercase", "de", "Die Straße", "die straße"),
    ("contractions", "en", "I'm sure. Won’t you? We can't.", "I am sure. Will not you? We cannot."),
    ("contractions", "en", "Let's go: he's Tom's, I'd say.", "Let us go: he's Tom's, I'd say."),
    ("spelling", "en", "I recieve speling, Recieve didn't.", "I receive spelling, Recieve didn't."),
    ("dates", "en", "On March 5th, 2021 or 1 Feb. 1999.", "On 2021-03-05 or 1999-02-01."),
    ("dates", "en", "2021/3/5, 3/5/2021, May 32, 2021", "2021-03-05, 3/5/2021, May 32, 2021"),
    ("dates", "zh", "二〇二一年三月十五日和1999年2月1号", "2021-03-15和1999-02-01"),
    ("numbers", "en", "One has twenty-one or 1,000,000.", "One has 21 or 1000000."),
    ("numbers", "de", "einundzwanzig und 1,000", "21 und 1,000"),
    ("numbers", "zh", "我们一起花了三百二十五元", "我们一起花了325元"),
    (
        "numbers",
        "zh",
        "万一有两千人，三四百，二十几，十分好",
        "万一有2000人，三四百，二十几，十分好",
    ),
    ("remove_stop_words", "en", "The cat is on the mat.", "cat mat."),
    ("remove_stop_words", "zh", "我们的学校。", "学校。"),
    ("lemmatize", "en", "Mice don't run, they were running.", "mouse do not run, they be run."),
    ("stem", "en", "connected cats, running", "connect cat, run"),
    ("stem", "de", "zwei Katzen", "zwei Katz"),
    ("remove_digits", "en", "Room 12 is 3.5 m wide.", "Room is m wide."),
    ("remove_punctuation", "en", "Don't, and/or 3.5 C++!", "Dont and or 3.5 C++"),
    ("remove_punctuation", "zh", "“你好”，世界。", "你好世界"),
]


@pytest.mark.parametrize(("step", "language", "raw", "expected"), CASES)
def test_a_step_works_only_when_asked_for_and_on_its_side(step, language, raw, expected):
    on = CleanSettings(**{step: True})
    assert Cleaner(on, language, is_source=True)(raw) == expected
    assert Cleaner(on, language, is_source=False)(raw) == (raw if step in SOURCE_ONLY else expected)
    assert Cleaner(CleanSettings(), language, is_source=True)(raw) == raw


def test_variants_replace_whole_words_and_the_longest_first():
    table = [
        ("u", "you"),
        ("Dr.", "Doctor"),
        ("NY", "New York"),
        ("NY Times", "Times"),
        ("甚么", "什么"),
    ]
    cleaner = Cleaner(CleanSettings(variants=table), "en", is_source=False)
    assert cleaner("U saw Dr. Lu, u-turn, NY Times in NY.") == (
        "You saw Doctor Lu, u-turn, Times in New York."
    )
    assert cleaner("为甚么呢") == "为什么呢"


def test_numbers_in_a_long_line_are_read_a_stretch_at_a_time():
    cleaner = Cleaner(CleanSettings(numbers=True), "en", is_source=True)
    assert cleaner("I have twenty-one cats, " * 100) == ("I have 21 cats, " * 100).strip()


def test_every_optional_setting_has_a_case():
    optional = {name for name, field in CleanSettings.model_fields.items() if not field.default}
    assert optional == {"variants", *(case[0] for case in CASES)}


@pytest.mark.parametrize("step", ["stem", "lemmatize", "spelling", "contractions", "numbers"])
def test_a_step_that_serves_neither_language_is_refused(step):
    with pytest.raises(UserError, match=f"data.clean.{step} is not available"):
        refuse_idle_steps(DataSettings(src="ja", tgt="th", clean={step: True}))


def test_a_missing_library_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "cn2an", None)
    with pytest.raises(UserError, match=r"data.clean.numbers needs the module cn2an.*\[text\]"):
        refuse_idle_steps(DataSettings(clean={"numbers": True}))


PARTS = [*" .,'/-09十万零两点年月日_٣²", "May ", "2021", "twenty ", "n't", "İ", "word"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PARTS)).map("".join), st.sampled_from(["en", "zh"]))
def test_all_steps_together_take_any_text_and_spare_a_stand_in(text, language):
    everything = CleanSettings(**dict.fromkeys([*BOTH_SIDES, *SOURCE_ONLY], True))
    assert Cleaner(everything, language, True)(f"{text}\U000f0000{text}").count("\U000f0000") == 1
