import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.config.data import CleanSettings
from nmt.text.cleaning import Cleaner
from nmt.text.presegmented import is_segmented


def clean(text, language, **steps):
    return Cleaner(CleanSettings(**steps), language, is_source=True)(text)


CHANGES = [
    ("markup", "en", "Salt &amp; <b>hot</b> pepper", "Salt & hot pepper"),
    ("markup", "en", "It&#39;s &quot;mine&quot; &#x41;&amp;#39;", "It's \"mine\" A'"),
    ("markup", "en", "one<br>two<BR/>three&nbsp;four", "one two three four"),
    ("markup", "en", '<font color="#ff0">Run!', "Run!"),
    ("markup", "en", "{\\an8}<i>Far away", "Far away"),
    ("markup", "en", "from here.</i>", "from here."),
    ("markup", "en", "<seg id=4>Hi<!-- checked --></seg>", "Hi"),
    ("markup", "en", "10<sup>9</sup> on the 1<sup>st</sup>", "10^9 on the 1st"),
    ("markup", "en", "&lt;b&gt;x&lt;/b&gt;", "<b>x</b>"),
    ("control", "en", "\ufeffso\xadft\u200b\x00 \x1b[31mred\u202e", "soft red"),
    ("control", "fr", "cafe\u0301", "café"),
    ("traditional", "zh", "你們要去哪裡？", "你们要去哪里？"),
    ("sound_tags", "en", "(Laughter) So we left. [door closes]", "So we left."),
    ("sound_tags", "en", "And then (Applause) it worked.", "And then it worked."),
    ("sound_tags", "en", "(Video): Hello. (Music ends) (Laughter.)", "Hello."),
    ("sound_tags", "zh", "（掌聲）谢谢。（马嘶声）", "谢谢。"),
    ("sound_tags", "zh", "他摔倒了（众笑)又站起来 【狗叫声】", "他摔倒了又站起来"),
    ("spaces", "en", " a \xa0 b\u3000c ", "a b c"),
    ("segmented", "zh", "我 喜欢 这个 城市 。", "我喜欢这个城市。"),
    ("segmented", "zh", "你 用 New York 的 地图 吗 ?", "你用New York的地图吗？"),
    ("segmented", "zh", "他 的 书 丢 了", "他的书丢了"),
    ("width", "en", "Ｗｈｅｒｅ，ｔｈｅｎ？ Here。", "Where, then? Here."),
    ("width", "zh", "３．５公里，１，０００元，ＡＢＣ", "3.5公里，1,000元，ABC"),
    ("width", "zh", "好, 你呢?真的!", "好，你呢？真的！"),
    ("width", "zh", "他来了.我走了.", "他来了。我走了。"),
    ("width", "zh", "带件外套(暖和的)。", "带件外套（暖和的）。"),
    ("width", "ja", "ＡＢＣです！", "ABCです！"),
]


@pytest.mark.parametrize(("step", "language", "raw", "expected"), CHANGES)
def test_a_step_cleans_and_can_be_switched_off(step, language, raw, expected):
    assert clean(raw, language) == expected
    assert clean(raw, language, **{step: False}) != expected


@pytest.mark.parametrize(
    "text",
    [
        "If a < b and c > d, use C++ or C#.",
        "Is a<b>c or x<y and y>z?",
        "The word </s> is not special, nor is <name> or List<String>.",
        "<b> is for bold, and the <br> tag breaks a line.",
        "R&D&notes at AT&T; see ?a=1&copy=2",
        "Bring a coat (a warm one) [sic] for f(x).",
        "An art (music) needs time.",
        "It has subtitles. (Audio only)",
        "We met. (There was no laughter)",
        "The family 👨‍👩‍👧 ate ½ of 5 m² at 20 ℃.",
        "می‌خواهم",
    ],
)
def test_english_keeps_its_meaning(text):
    assert clean(text, "en") == text


@pytest.mark.parametrize(
    "text",
    [
        "你好，世界！真的？（是的）：好；“引号”、《书》……",
        "他加入了世界卫生组织（WHO）。",
        "读“马”（三声）。（请勿出声）",
        "我们知道2 < 3，而且甲!=乙。",
        "打开文件.txt，等等...",
        "我认识约翰.史密斯。",
        "见wiki/北京?page=2",
        "太好了:)",
        "什么，乾隆的著作？",
        "好的 谢谢 我们走吧",
        "在 对不起",
        "那个 我想想",
        "是 不 好 对",
    ],
)
def test_chinese_keeps_its_meaning(text):
    assert clean(text, "zh") == text


@pytest.mark.parametrize("language", ["zh", "zh-CN", "zh_Hans", "cmn"])
def test_traditional_is_simplified(language):
    assert clean("東京的書", language) == "东京的书"


@pytest.mark.parametrize("language", ["zh-TW", "zh-Hant", "zh-HK", "ja", "en"])
def test_traditional_stays_in_other_languages(language):
    assert clean("東京的書", language) == "東京的書"


def test_simplifying_changes_script_and_not_usage():
    assert clean("妳說「甚麼」，怎么", "zh") == "妳说「甚么」，怎么"


def test_simplifying_reads_past_a_nul():
    assert clean("書\0書", "zh", control=False) == "书\0书"


def test_a_corpus_is_judged_segmented_without_punctuation():
    assert is_segmented(["我 喜欢 这个 城市", "今天 天气 不错"] * 4)
    assert not is_segmented(["好的 我们明天再谈", "是 我想就是那天", "等等"] * 10)


def test_a_cleaner_for_segmented_text_joins_every_line_in_a_worker_too():
    cleaner = Cleaner(CleanSettings(), "zh", is_source=True, segmented=True)
    assert pickle.loads(pickle.dumps(cleaner))("今天 天气 不错") == "今天天气不错"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from([*"<>&;()（） \t\n\r好書a.", "&#10;", "&#xD800;", "\ud800", "<br>"])),
    st.sampled_from(["en", "zh"]),
    st.booleans(),
)
def test_cleaned_text_fits_one_cell_of_a_table(parts, language, on):
    text = clean("".join(parts), language, control=on, spaces=on)
    assert not {"\t", "\n", "\r"} & set(text.encode().decode())
