import pytest

from nmt.config.data import CleanSettings
from nmt.corpus.monolingual import read_untranslated
from nmt.errors import UserError
from nmt.text.cleaning import Cleaner


@pytest.fixture
def read(tmp_path):
    def read(text, language, held_out=(), **steps):
        (tmp_path / "a.txt").write_text(text, "utf-8")
        cleaner = Cleaner(CleanSettings(**steps), language, is_source=True)
        return list(read_untranslated(tmp_path / "a.txt", cleaner, held_out, None, ""))

    return read


def test_held_out_sentences_are_found_however_lines_divide_them(read):
    held_out = ["我喜欢茶。", "下雨了。我们回家吧。"]
    text = "你好。我喜歡茶！再见。\n我们回家吧。\n下雨了，我们回家吧。\n猫在睡觉。"
    assert read(text, "zh", held_out) == ["你好。再见。", "猫在睡觉。"]


@pytest.mark.parametrize("held_out", ["Room 12 is free.", "Room is free"])
def test_optional_steps_hide_no_held_out_sentence(read, held_out):
    steps = {"remove_digits": True, "remove_punctuation": True}
    assert read("Come in. Room 12 is free.", "en", [held_out], **steps) == ["Come in."]


def test_segmented_text_is_joined_in_every_line(read):
    lines = ["我 喜欢 这个 城市 。"] * 30 + ["明天 下雨"]
    assert read("\n".join(lines), "zh")[-1] == "明天下雨"


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    "line", ["I like tea.,我喜欢茶。", "Tea ||| 茶", '{"en": "Tea", "zh": "茶"}', "Tea\t茶"]
)
def test_pairs_are_refused(read, line, language):
    with pytest.raises(UserError, match="file of pairs"):
        read(line, language)


def test_latin_names_in_chinese_are_no_second_language(read):
    assert read("我用Visual Studio Code写Python。", "zh") == ["我用Visual Studio Code写Python。"]
