import sys
from types import SimpleNamespace

import pytest
from openpyxl import Workbook

from nmt.augment.sample import Sample
from nmt.augment.synonyms import find_synonyms
from nmt.augment.thesaurus import read_groups
from nmt.config.data import DataSettings
from nmt.corpus.prepare import prepare
from nmt.errors import UserError

CODED = """Z 交通
Za 车辆 道路
Za01 车辆 船只
Za01A 汽车 轿车 火车
Za01A01= 自行车 单车 脚踏车
Za01A02# 卡车 客车
Za01A03@ 雪橇
出租车 的士
"""
VEHICLES = [["自行车", "单车", "脚踏车"], ["出租车", "的士"]]


def synonyms_in(data, origin):
    found = find_synonyms(str(origin), Sample(data.pipeline, data.train))
    return {word: {w for group in groups for w in group} - {word} for word, groups in found.items()}


@pytest.mark.parametrize(
    "content",
    [
        CODED.encode(),
        CODED.replace("\n", "\r\n").encode("gbk"),
        CODED.replace(" ", "\t").encode("utf-16"),
        CODED.replace(" ", ",").encode("utf-8-sig"),
        CODED.replace(" ", "\u3000").replace("=", "＝").encode(),
        "# 交通 工具\n自行車、單車，腳踏車\n\n出租车 的士 的士\n飞机\n".encode(),
    ],
)
def test_chinese_files(tmp_path, content):
    (tmp_path / "s.txt").write_bytes(content)
    assert read_groups(tmp_path / "s.txt", "zh", "en") == VEHICLES


def test_phrases_and_sheets(english, tmp_path):
    expected = [["big", "large"], ["quit", "give up"]]
    (tmp_path / "s.txt").write_text('Big  large,\n"quit", "give up"\n')
    assert read_groups(tmp_path / "s.txt", "en", "zh") == expected
    book = Workbook()
    for group in expected:
        book.active.append(group)
    book.save(tmp_path / "s.xlsx")
    assert synonyms_in(english, tmp_path / "s.xlsx")["quit"] == {"give up"}


@pytest.mark.parametrize("text", [CODED, "cat\t猫\ndog\t狗\n", ""])
def test_a_file_without_groups_in_the_source_language_is_refused(english, tmp_path, text):
    (tmp_path / "s.txt").write_text(text, encoding="utf-8")
    with pytest.raises(UserError, match="no row with two words in en"):
        synonyms_in(english, tmp_path / "s.txt")


def test_an_unknown_encoding_is_refused(english, tmp_path):
    (tmp_path / "s.txt").write_bytes(b"big\0\0\0large\0\0\0huge\0\n")
    with pytest.raises(UserError, match=r"Save it as UTF-8\.$"):
        synonyms_in(english, tmp_path / "s.txt")


def test_a_missing_file_is_refused(english):
    with pytest.raises(UserError, match="wordent does not exist"):
        synonyms_in(english, "wordent")


def test_stop_words_get_none_and_a_useless_file_gets_a_warning(english, tmp_path, caplog):
    (tmp_path / "s.txt").write_text("the zyzzyva\n")
    assert synonyms_in(english, tmp_path / "s.txt") == {"zyzzyva": {"the"}}
    assert "No source word has a synonym" in caplog.text


def test_words_with_one_translation_are_synonyms(tmp_path):
    nouns = {"bike": "单车", "bicycle": "单车", "cat": "猫", "tree": "树", "ship": "船"}
    verbs = {"Buy": "买", "Sell": "卖", "Find": "找", "Draw": "画", "Wash": "洗", "Steal": "偷"}
    rows = [f"{v} {n}.\t{verbs[v]}了{nouns[n]}。\n" for v in verbs for n in nouns]
    (tmp_path / "p.tsv").write_text("".join(rows), encoding="utf-8")
    data = prepare(DataSettings(train=(str(tmp_path / "p.tsv"),)), tmp_path / "data", 1)
    assert synonyms_in(data, "corpus") == {"bike": {"bicycle"}, "bicycle": {"bike"}}


def test_neighbours_in_a_vector_file(english, tmp_path, monkeypatch):
    monkeypatch.setattr("nmt.augment.synonyms._NEIGHBOURS", 1)
    (tmp_path / "v.txt").write_text("dog 1 0\ndogg 1 0\nCat 1 0.1\nbook 0 1\nwater 0.1 1\n")
    expected = {"dog": {"cat"}, "cat": {"dog"}, "book": {"water"}, "water": {"book"}}
    assert synonyms_in(english, tmp_path / "v.txt") == expected


def install_wordnet(monkeypatch, **methods):
    corpus = SimpleNamespace(wordnet=SimpleNamespace(**methods))
    monkeypatch.setitem(sys.modules, "nltk.corpus", corpus)


def test_wordnet_gives_the_first_sense_of_each_part_of_speech(english, monkeypatch):
    def sense(pos, *names):
        return SimpleNamespace(pos=lambda: pos, lemma_names=lambda: names)

    senses = [sense("n", "dog", "Domestic_dog"), sense("n", "cad"), sense("v", "chase")]
    install_wordnet(monkeypatch, ensure_loaded=list, synsets=lambda word: senses * (word == "dog"))
    assert synonyms_in(english, "wordnet") == {"dog": {"domestic dog", "chase"}}


def test_what_wordnet_needs(english, chinese, monkeypatch):
    install_wordnet(monkeypatch, ensure_loaded=[].pop)
    with pytest.raises(UserError, match=r"nltk\.downloader wordnet"):
        synonyms_in(english, "wordnet")
    monkeypatch.setitem(sys.modules, "nltk.corpus", None)
    with pytest.raises(UserError, match=r"pip install .*\[wordnet\]"):
        synonyms_in(english, "wordnet")
    with pytest.raises(UserError, match="is for English"):
        synonyms_in(chinese, "wordnet")
