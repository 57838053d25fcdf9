import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.cli.guessing import guess_language, is_third_language, language_of_line


@pytest.mark.parametrize(
    "line",
    [
        "Hello.",
        "OK",
        "nǐ hǎo",
        "Hello，world。",
        "I met 张伟 yesterday.",
        "Who is 司马相如?",
        "Hello 小明",
        "李娜 is my teacher.",
        "I love 中华人民共和国.",
        "What does 我爱你 mean?",
        "Xi'an (西安) has a wall.",
        "See https://example.com/维基百科/首页 now",
    ],
)
def test_english_may_quote_chinese(line):
    assert language_of_line(line) == "en"
    assert not is_third_language(line)


@pytest.mark.parametrize(
    "line",
    [
        "好",
        "車站在哪裡？",
        "Tom是谁",
        "Python教程",
        "打开terminal",
        "Tom 喜欢 Mary。",
        "我喜欢 Harry Potter and the Goblet of Fire。",
        "请运行 git commit and push",
        "见 https://example.com/a/very/long/address/in/english",
    ],
)
def test_chinese_may_quote_english(line):
    assert language_of_line(line) == "zh"
    assert not is_third_language(line)


@pytest.mark.parametrize(
    "line",
    [
        "駅はどこですか？",
        "東京都に行く",
        "ありがとう",
        "ｱﾘｶﾞﾄｳ",
        "iPhoneを買った",
        "안녕",
        "Привет, Tom!",
    ],
)
def test_another_script_is_a_third_language(line):
    assert is_third_language(line)


@pytest.mark.parametrize(
    "line",
    [
        "我喜欢奈雪の茶。",
        "What does ありがとう mean?",
        "Ｈｅｌｌｏ ｔｈｅｒｅ",
        "π = 3.14",
        "https://example.com/ありがとう",
    ],
)
def test_a_quotation_or_a_symbol_is_no_third_language(line):
    assert not is_third_language(line)


@pytest.mark.parametrize("line", ["", " \u3000", "12:30", "。", "😀", "https://example.com/a"])
def test_a_line_without_words_says_nothing(line):
    assert language_of_line(line) is None
    assert guess_language([line, "你好", line]) == "zh"


def test_most_of_the_text_decides():
    assert guess_language(["Chapter One", "import os", "这一章讲的是文件和文件夹。"]) == "zh"
    assert guess_language(["第一章", "This chapter is about files."]) == "en"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(st.characters(max_codepoint=0x3006)))
def test_text_with_no_hanzi_is_never_chinese(line):
    assert language_of_line(line) != "zh"
