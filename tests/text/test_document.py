import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.errors import UserError
from nmt.glossary import Glossary
from nmt.limits import MAX_LINE_CHARACTERS
from nmt.text import document
from nmt.text.document import encode_line, join_sentences, line_from_json
from nmt.text.segments import decode_segment
from nmt.tokens import EOS, MARK, SLOTS
from tests.documents import pipeline, translate, word_pairs
from tests.runs import ROOT

DIRECTIONS = pytest.mark.parametrize("languages", [("en", "zh"), ("zh", "en")], ids="-".join)
SEEDED = settings(derandomize=True, max_examples=150, deadline=None)
PIECES = [
    *" \n\t\u3000.,?!\"“”'()-。，`<:ßİ▁\U000f0000",
    *("the ", "Cat", "WHO", "Mr. ", "我们", "万", "3", " million", "😀", "&amp;", "<b>", "</b>"),
    *("http://a.cn/x", "a@b.cn", "@bo", "COVID-19", "1. "),
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join)


def texts_of(raw, *languages, **options):
    return [segment.text for segment in encode_line(pipeline(*languages), raw, **options)]


def fillings_of(raw, pipe=None, **options):
    segments = encode_line(pipe or pipeline(), raw, **options)
    return [span.targets[0] for segment in segments for span in segment.spans]


def test_the_example_document():
    lines = (ROOT / "tests/fixtures/inputs/document.txt").read_text("utf-8").splitlines()
    encoded = [encode_line(pipeline(), line) for line in lines]
    assert [sum(bool(each.ids) for each in line) for line in encoded] == [1, 0, 0, 3, *[1] * 6, 0]
    assert encoded[1] == encoded[2] == []
    assert encoded[6][0].ids == encoded[7][0].ids
    assert encoded[9][0].ids.count(EOS) == 1
    assert translate(lines[4], "王先生住在#房间。") == "王先生住在4172房间。"
    assert translate(lines[5], "请写信给#或打开#。") == (
        "请写信给 anna@example.com 或打开 https://example.com/a?b=1 😀"
    )
    assert translate(lines[10]) == "12345"
    assert [line_from_json(line) for line in json.loads(json.dumps(encoded))] == encoded


@pytest.mark.parametrize(
    ("raw", "outputs", "expected"),
    [
        ("I came. I saw.", ["我来了。", "我看见了。"], "我来了。我看见了。"),
        ("Getting started", ["开始。"], "开始"),
        ("Dear Ann,", ["亲爱的安。"], "亲爱的安，"),
        ("- Buy milk.", ["买牛奶。"], "- 买牛奶。"),
        ("2. Buy 3 eggs. 🎉", ["买#个鸡蛋。"], "2. 买3个鸡蛋。🎉"),
        ('"Go home. It is late."', ["回家。", "很晚了。"], "“回家。很晚了。”"),
        ('He said, "Go. Now."', ["他说：“走。”", "现在。"], "他说：“走。现在。”"),
        ("Is it 3 or 4?", ["是#1#0吗？"], "是3 4吗？"),
        ("In 2020, 5 left.", ["#1人在#0年离开。"], "5人在2020年离开。"),
        ("It is 200 million or $5.", ["是#万或#美元。"], "是2亿或5美元。"),
        ("Bo (aged 7) has 2 cats.", ["波有#只猫。", "#岁。"], "波有2只猫。（7岁）"),
        ("(See here.)", ["看这里。"], "（看这里。）"),
        ("🎉 I ❤️ you 😢 😢!", ["我#你！"], "🎉我❤️你！😢😢"),
        ("200 million", [], "2亿"),
        ("?!", [], "?!"),
        ("Hello.", [""], "Hello."),
    ],
)
def test_output_is_joined_as_chinese_is_written(raw, outputs, expected):
    assert translate(raw, *outputs) == expected


@pytest.mark.parametrize(
    ("raw", "outputs", "expected"),
    [
        ("我来了。我看见了。", ["I came.", "I saw."], "I came. I saw."),
        ("有3.5万人。", ["There are # people."], "There are 35,000 people."),
        ("3和4和5。", ['# (#) or "#".'], '3 (4) or "5".'),
        ("他5岁，有3元。", ['A "big" #-year-old has $#.'], 'A "big" 5-year-old has $3.'),
        ("请看https://a.cn/b。", ["See #now."], "See https://a.cn/b now."),
        ("有2亿人。", ["There are # million."], "There are 200 million."),
        ("他（我哥哥）来了。", ["He came.", "My brother."], "He came. (My brother)"),
        ("3.5万。", [], "35,000."),
        ("走" * 20 + "，" + "跑" * 20 + "。", ["We walk.", "And we run."], "We walk, and we run."),
    ],
)
def test_output_is_joined_as_english_is_written(raw, outputs, expected):
    assert translate(raw, *outputs, src="zh", tgt="en") == expected


@pytest.mark.parametrize(
    "span",
    ["https://Example.com/A?b=1&amp;c=2&copy;d", "D:\\資料\\A.txt", "👨‍👩‍👧", "@Anna_Li", "`a  B`"],
)
@DIRECTIONS
def test_cleaning_leaves_a_verbatim_span_alone(languages, span):
    pipe = pipeline(*languages, lowercase=True)
    assert fillings_of(f"<i>ok</i> {span} ok", pipe) == [span]


def test_a_link_in_markup_goes_with_the_markup():
    assert texts_of('See <a href="https://example.com/a">this</a>.') == ["See this."]


def test_full_width_numbers_and_links_are_carried():
    assert fillings_of("Ｓｅｅ　４１７２　ａｔ　ｗｗｗ．ａ．ｃｎ") == ["4172", "www.a.cn"]


def test_a_long_line_loses_no_word_unless_kept_whole():
    raw = " ".join(f"word{'abcdefg'[n % 7]}" for n in range(500))
    parts = texts_of(raw)
    assert " ".join(parts) == raw
    assert max(map(len, parts)) <= 2 * pipeline().conventions.long_sentence
    assert texts_of(f"One. Two. {raw}", split=False) == [f"One. Two. {raw}"]


def test_spans_never_share_a_slot_unless_the_line_is_kept_whole():
    numbers = [str(number) for number in range(11)]
    raw = f"Take {', '.join(numbers)} now."
    assert max(len(segment.spans) for segment in encode_line(pipeline(), raw)) <= len(SLOTS)
    assert fillings_of(raw) == numbers
    assert translate(raw, "拿" + "、".join("#" * 11), split=False) == "拿" + "、".join(numbers)


def test_the_glossary_sees_the_capitals_that_were_typed():
    entries = {"WHO": "世卫组织", "Will": "威尔", "router": "路由器"}
    find = Glossary(entries, "en", "zh").find
    assert fillings_of("will you ask who has it", find_terms=find) == []
    assert fillings_of("Ask Will at the WHO.", find_terms=find) == ["威尔", "世卫组织"]
    assert fillings_of("THE ROUTER IS OFF", find_terms=find) == ["路由器"]


def test_a_term_may_cover_a_number_or_a_stop_but_not_cut_a_link():
    entries = {"COVID-19": "新冠", "Wham! Live": "威猛现场", "example": "例子"}
    find = Glossary(entries, "en", "zh").find
    raw = "Wham! Live and COVID-19 are on www.example.com now."
    assert fillings_of(raw, find_terms=find) == ["威猛现场", "新冠", "www.example.com"]
    assert texts_of(raw, find_terms=find) == [raw]


def test_a_term_may_be_part_of_a_name_but_not_of_a_value():
    find = Glossary({"HIV": "艾滋病毒", "million": "百万"}, "en", "zh").find
    assert fillings_of("HIV-1 hit 2 million.", find_terms=find) == ["艾滋病毒", "-1", "200万"]


def test_a_line_past_the_limit_is_refused():
    with pytest.raises(UserError, match="200,001 characters"):
        encode_line(pipeline(), "a" * (MAX_LINE_CHARACTERS + 1))


@DIRECTIONS
def test_the_short_cut_for_plain_sentences_changes_nothing(languages, monkeypatch):
    sources = ["".join(source).strip() for source, _ in word_pairs(*languages)[::3]]
    sources += [
        "I saw Ann And Bo Go.",
        "A B.",
        "It is a-b.",
        "Go, Ann.",
        "He is Mr X.",
        "我有百元。",
    ]
    assert sum(bool(document._PLAIN_SENTENCE.fullmatch(text)) for text in sources) > 1000
    quick = [encode_line(pipeline(*languages), text) for text in sources]
    monkeypatch.setattr(document, "_PLAIN_SENTENCE", re.compile("(?!)"))
    assert quick == [encode_line(pipeline(*languages), text) for text in sources]


@DIRECTIONS
@SEEDED
@given(TEXTS, st.booleans())
def test_segments_hold_all_of_any_text_and_a_slot_for_each_span(languages, raw, split):
    pipe = pipeline(*languages)
    segments = encode_line(pipe, raw, split=split)
    whole = "".join(texts_of(raw, *languages, split=False))
    parts = "".join(each.text for each in segments)
    assert sorted(parts.replace(" ", "")) == sorted(whole.replace(" ", ""))
    assert bool(segments) == bool(pipe.source.clean(raw).strip())
    for text, ids, spans in segments:
        assert all(0 <= span.start < span.end <= len(text) for span in spans)
        if ids:
            slots = [id_ for id_ in ids if id_ in SLOTS]
            assert len(set(slots) if split else slots) == len(spans)
            assert (ids.count(MARK), ids.count(EOS), ids[-1]) == (len(spans), 1, EOS)


@DIRECTIONS
@SEEDED
@given(TEXTS, st.lists(st.integers(SLOTS.stop, 400), max_size=8), st.randoms())
def test_any_output_is_one_visible_line_with_every_span(languages, raw, noise, random):
    pipe = pipeline(*languages)
    segments = encode_line(pipe, raw)
    texts = []
    for segment in segments:
        ids = [*noise, *(id_ for id_ in segment.ids if id_ in SLOTS)]
        random.shuffle(ids)
        texts.append(decode_segment(pipe, segment, ids if segment.ids else []))
        assert texts[-1].strip()
    line = join_sentences(texts, languages[1])
    assert len(line.encode().decode().splitlines()) == bool(segments)
    assert all(span.targets[0] in line for segment in segments for span in segment.spans)
