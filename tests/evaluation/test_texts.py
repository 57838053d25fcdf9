import gzip

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nmt.errors import UserError
from nmt.evaluation.texts import read_texts

LINES = ["我今天坐火车去北京。", "", "他说：“车站在哪里？”", "我们明天再见吧。"]
TEXT = "".join(f"{line}\n" for line in LINES)


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode("gbk"),
        TEXT.replace("\n", "\r").encode(),
        TEXT.removesuffix("\n").encode(),
        (TEXT + "\n \n").encode(),
        gzip.compress(TEXT.encode(), mtime=0),
    ],
    ids=["notepad", "powershell", "ansi", "cr", "no last end", "blank lines after", "gzip"],
)
def test_files_read_the_same_however_they_were_saved(write, saved):
    files = [write("clean", TEXT), write("saved", saved)]
    texts = read_texts("en", "zh", references=files, hypotheses=files)
    assert texts.references == texts.hypotheses == [LINES, LINES]


def test_unicode_line_breaks_do_not_shift_lines(write):
    lines = ["一\u2028二", "三\x85四\x0c五\r六"]
    texts = read_texts("en", "zh", references=[write("ref", "\n".join(lines))])
    assert texts.references == [lines]


def test_references_are_neither_cleaned_nor_filtered(write):
    pairs = [
        ("Where is the station?", "車站在哪裡?"),
        ("Where is the station?", "車站在哪裡?"),
        ("(Laughter) <b>Tom</b>", "（笑声）<b>Ｔｏｍ</b> &amp; 玛丽"),
        ("OK", "OK"),
        ("Nobody translated this.", ""),
        ("", "这句话没有原文。"),
    ]
    corpus = write("test.tsv", "".join(f"{source}\t{target}\n" for source, target in pairs))
    texts = read_texts("en", "zh", corpus=str(corpus))
    assert list(zip(texts.sources, *texts.references, strict=True)) == pairs


@pytest.mark.parametrize("beside", ["您好。\n\n回见。\n", "您好。\n回见。\n"])
def test_a_file_beside_a_corpus_may_keep_its_blank_rows(write, beside):
    corpus = write("test.tsv", "Hello.\t你好。\n\nGoodbye.\t再见。\n")
    other = [write("other", beside)]
    texts = read_texts("en", "zh", corpus=str(corpus), references=other, hypotheses=other)
    assert texts.references == [["你好。", "再见。"], ["您好。", "回见。"]]
    assert texts.hypotheses == [["您好。", "回见。"]]


def test_a_line_beside_a_blank_row_is_not_dropped(write):
    corpus = write("test.tsv", "Hello.\t你好。\n\nGoodbye.\t再见。\n")
    with pytest.raises(UserError, match=r"test.tsv has 2 lines, but \S*hyp has 3 lines"):
        read_texts("en", "zh", corpus=str(corpus), hypotheses=[write("hyp", "一\n二\n三\n")])


def test_a_blank_last_translation_is_kept(write):
    texts = read_texts(
        "en", "zh", references=[write("ref", "一\n二\n")], hypotheses=[write("hyp", "一\n\n")]
    )
    assert texts.hypotheses == [["一", ""]]


@pytest.mark.parametrize(
    ("ref", "hyp", "message"),
    [
        ("一\n二\n", "一\n", r"hyp has 1 line, but \S*ref has 2 lines"),
        ("一\n", "\n一\n", r"ref has 1 line, but \S*hyp has 2 lines"),
        ("", "一\n", "ref is empty"),
        ("一\n", "", "hyp is empty"),
        ("\n \n", "一\n二\n", "ref holds only blank lines"),
        ("a\t一\nb\t二\nc\t三\n", "一\n二\n三\n", "ref has a tab in every line"),
        ("一\n二\n三\n", '{"text": "一"}\n' * 3, "hyp holds JSON lines"),
        ("Where is the station?\n" * 3, "一\n二\n三\n", "ref have no hanzi"),
    ],
)
def test_files_that_would_give_a_wrong_score_are_refused(write, ref, hyp, message):
    with pytest.raises(UserError, match=message):
        read_texts("en", "zh", references=[write("ref", ref)], hypotheses=[write("hyp", hyp)])


@pytest.mark.parametrize("language", ["en", "cn", "chinese"])
def test_chinese_is_never_scored_as_a_language_with_spaces(write, language):
    with pytest.raises(UserError, match=f"Chinese or Japanese, but the target .* is {language}"):
        read_texts("en", language, references=[write("ref", TEXT)])


_FILE = st.lists(st.sampled_from(["", " ", "a", "b c"]), max_size=5)


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(ref=_FILE, hyp=_FILE)
def test_lines_stay_in_place_and_none_with_text_is_lost(write, ref, hyp):
    files = [
        write(name, "".join(f"{line}\n" for line in lines))
        for name, lines in [("ref", ref), ("hyp", hyp)]
    ]
    try:
        texts = read_texts("de", "en", references=files[:1], hypotheses=files[1:])
    except UserError:
        assert len(ref) != len(hyp) or not "".join(ref).strip()
        return
    length = len(texts.references[0])
    assert len(texts.hypotheses[0]) == length
    assert (texts.references, texts.hypotheses) == ([ref[:length]], [hyp[:length]])
    assert not "".join(ref[length:] + hyp[length:]).strip()
