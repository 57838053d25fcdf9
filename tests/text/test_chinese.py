import pickle
import sys
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.config.data import SegmenterName
from nmt.errors import UserError
from nmt.text.chinese import dictionary, tagging
from nmt.text.chinese.dictionary import read_dictionary
from nmt.text.chinese.likeliest import jieba_tokenizer
from nmt.text.words import Segmenter

METHODS = get_args(SegmenterName)
OWN_WORDS = {"云原生": None, "K歌房": None, "卡拉OK": 5}
WITH_OWN_WORDS = {method: Segmenter("zh", None, method, OWN_WORDS) for method in METHODS}
TEXTS = st.text(st.sampled_from("云原生卡拉歌房研究命起源的𠀀〇OK ，"), max_size=80)


def cut(method, text, words=None):
    return "|".join(Segmenter("zh", None, method, words)(text))


@pytest.mark.parametrize(
    ("method", "text", "expected"),
    [
        ("jieba", "研究生命起源", "研究|生命|起源"),
        ("forward", "研究生命科学", "研究生|命|科学"),
        ("backward", "研究生命科学", "研究|生命科学"),
        ("bidirectional", "研究生命科学", "研究|生命科学"),
        ("backward", "独立自主义", "独立|自|主义"),
        ("bidirectional", "独立自主义", "独立自主|义"),
        ("thulac", "南京市长江大桥", "南京市|长江|大桥"),
        ("none", "我有3本书，你呢", "我有|3|本书|，|你呢"),
    ],
)
def test_words(method, text, expected, capsys):
    assert cut(method, text) == expected
    assert capsys.readouterr() == ("", "")


@settings(derandomize=True, max_examples=40, deadline=None)
@given(TEXTS)
def test_no_segmenter_loses_anything(text):
    for segmenter in WITH_OWN_WORDS.values():
        words = segmenter(text)
        assert all(words)
        assert "".join(words) == "".join(segmenter.true_words(words)) == text


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.text(st.sampled_from("研究生命起源的中国人民大学"), min_size=1, max_size=20))
def test_maximum_matching_takes_the_longest_word(run):
    def is_word(text):
        return len(text) == 1 or jieba_tokenizer().FREQ.get(text)

    first = next(run[:end] for end in range(len(run), 0, -1) if is_word(run[:end]))
    last = next(run[start:] for start in range(len(run)) if is_word(run[start:]))
    assert (cut("forward", run).split("|")[0], cut("backward", run).split("|")[-1]) == (first, last)


@pytest.mark.parametrize("method", METHODS)
def test_the_users_words_stay_whole(method):
    segmenter = WITH_OWN_WORDS[method]
    assert {"云原生", " K歌房", "卡拉OK"} <= set(segmenter("用云原生开 K歌房唱卡拉OK吧"))
    assert {"K歌房", "卡拉OK"}.isdisjoint(segmenter("UK歌房，卡拉OKAY"))
    assert "云原生" not in cut("jieba", "用云原生开").split("|")  # other models do not get them


def test_a_frequency_is_weighed_and_zero_removes_a_word():
    assert cut("jieba", "研究生命起源", {"命起": 1}) == "研究|生命|起源"
    assert "命起" in cut("jieba", "研究生命起源", {"命起": 9_000_000}).split("|")
    assert cut("forward", "研究生命", {"研究生": 0}) == "研究|生命"


def test_a_worker_process_gets_the_same_segmenter():
    copy = pickle.loads(pickle.dumps(WITH_OWN_WORDS["forward"]))
    assert copy("云原生研究生命") == ["云原生", "研究生", "命"]


def test_a_missing_thulac_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "thulac", None)
    with pytest.raises(UserError, match=r"pip install .*\[thulac\]"):
        tagging.thulac_cutter.__wrapped__()


@pytest.mark.parametrize(
    "content",
    [
        "云原生 1200 n\n卡拉OK nz\n".encode(),
        "# 我的词典\r\n\r\n云原生\u30001200\r\n卡拉OK \r\n".encode("gbk"),
        "云原生\t1200\tn\n卡拉OK\t\tkaraoke\n".encode("utf-16"),
        'word,frequency\n"云原生","1,200"\n卡拉OK,\n'.encode("utf-8-sig"),
        "云原生;1.200\n卡拉OK".encode(),
        "云原生;1 200\n卡拉OK".encode(),
        "云原生,1.20E+03\n卡拉OK".encode(),
        "云原生;1200.0、卡拉OK".encode(),
    ],
)
def test_a_dictionary_as_people_save_it(tmp_path, content):
    (tmp_path / "words").write_bytes(content)
    assert read_dictionary(tmp_path / "words", str) == {"云原生": 1200, "卡拉OK": None}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no Chinese words"),
        ("cloud 3\n", "no Chinese words"),
        ("云\n" + "云" * 65, "line 2: .* 64 characters"),
        ("一\n二\n三\n", "limit of 2 words"),
    ],
)
def test_a_bad_dictionary(tmp_path, monkeypatch, text, message):
    monkeypatch.setattr(dictionary, "MAX_DICTIONARY_WORDS", 2)
    (tmp_path / "words").write_text(text, "utf-8")
    with pytest.raises(UserError, match=message):
        read_dictionary(tmp_path / "words", str)


def test_the_dictionary_is_the_one_that_jieba_builds():
    ours = jieba_tokenizer()
    assert (ours.FREQ, ours.total) == ours.gen_pfdict(ours.get_dict_file())
