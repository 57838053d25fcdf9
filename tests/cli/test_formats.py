import json

from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.cli.formats import json_line, printable_line, text_line
from nmt.translator import Candidate, Translation

TEXT = st.text(st.characters(codec="utf-8") | st.sampled_from("\n\r\t\x1b\x1c\x85\x9b\u2028"))


def translation(*texts):
    return Translation(texts[0], -1.0, False, False, [Candidate(text, -1.0) for text in texts], [])


@settings(derandomize=True, max_examples=60)
@given(texts=st.lists(TEXT.filter(bool), min_size=1, max_size=3))
def test_any_translation_is_one_line_with_a_column_for_each_candidate(texts):
    line = text_line("source", translation(*texts))
    assert line.splitlines() == [line]
    assert len(line.split("\t")) == len(texts)
    assert not {"\x1b", "\x9b"} & set(line)


@settings(derandomize=True, max_examples=60)
@given(source=TEXT, text=TEXT)
def test_json_is_one_line_and_loses_nothing(source, text):
    line = json_line(source, translation(text))
    assert line.splitlines() == [line]
    assert not {"\x1b", "\x9b"} & set(line)
    assert (json.loads(line)["source"], json.loads(line)["text"]) == (source, text)


def test_spaces_and_joined_emoji_are_left_alone():
    text = "你\u3000好\u00a0👩\u200d💻"
    assert printable_line(text) == text
