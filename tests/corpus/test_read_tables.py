import csv
import io
import logging
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.corpus.read import read_pairs
from nmt.errors import UserError

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
FIXTURES = Path(__file__).parents[1] / "fixtures/inputs/pairs"
CLEAN = [
    tuple(line.split("\t")) for line in (FIXTURES / "clean.tsv").read_text("utf-8").splitlines()
]
GERMAN = [("Good morning.", "Guten Morgen."), ("Wait here.", "Warte hier."), ("It", "Es")]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def read(content, name="pairs.txt", src="en", tgt="zh", **options):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [pair[:2] for pair in read_pairs(str(folder / name), src, tgt, **options)]

    return read


def table(layout, header="", pairs=CLEAN):
    return header + "".join(layout.format(a, b, n=n) + "\n" for n, (a, b) in enumerate(pairs, 1))


def spreadsheet(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("name", sorted(p.name for p in FIXTURES.iterdir() if p.suffix != ".zh"))
def test_every_example_reads_as_the_clean_file_in_both_directions(name, caplog):
    corpus = str(FIXTURES / name) + (f",{FIXTURES}/two-files.zh" if name.endswith(".en") else "")
    assert [pair[:2] for pair in read_pairs(corpus, "en", "zh")] == CLEAN
    assert [pair[1::-1] for pair in read_pairs(corpus, "zh", "en")] == CLEAN
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


@pytest.mark.parametrize(
    ("header", "layout"),
    [
        ("", "{0} ||| {1}"),
        ("", "{1}|||{0}"),
        ("", "{n}\t{0}\t{1}"),
        ("", "s{n}\t{1}\t{0}\thttps://example.org/{n}"),
        ("", "CC-BY (France) #{n}\t{1}\t{0}"),
        ("", "1{n}\t{0}\t2{n}\t{1}"),
        ("", "en\tzh\t{0}\t{1}"),
        ("", "\t{0}\t\t{1}\t"),
        ("", "{0}\t{1}\t第{n}课"),
        ("Lesson 3, part 2\n\n", "{0}\t{1}"),
        ("# Exported: today\n# By: me\nen\tzh\n", "{0}\t{1}"),
        ("Exported\ttoday\nEnglish\tChinese\n", "{0}\t{1}"),
        ("Phrases\t短语集\n英文句子\t中文翻译\n", "{0}\t{1}"),
        ("source\ttarget\n", "{1}\t{0}"),
        ("Chinese\tEnglish\n", "{0}\t{1}"),
        ("原文\t译文\t备注\n", "{0}\t{1}\t好"),
        ("Question\tAnswer\n", "{0}\t{1}"),
        ("0\t1\n", "{0}\t{1}"),
        ("\t0\t1\n", "{n}\t{0}\t{1}"),
        ("编号\tSentences A\t句子甲\n", "{n}\t{0}\t{1}"),
        ("German\tzh-TW\tzh-CN\tEnglish (US)\n", "Satz {n}\t句{n}\t{1}\t{0}"),
        ("source\ttext\ttranslation\n", "the web\t{0}\t{1}"),
        ("source\tEnglish\tChinese\n", "the web\t{0}\t{1}"),
    ],
)
def test_layouts(read, header, layout, caplog):
    assert read(table(layout, header)) == CLEAN
    assert "WARNING" not in caplog.text


@pytest.mark.parametrize(
    "first",
    [
        ("English", "英语"),
        ("source", "来源"),
        ("Chinese", "中文"),
        ("OK", "OK"),
        ("Okay.", "OK"),
        ("1984", "一九八四"),
        ("", "单独"),
        ("# La la", "# 啦啦"),
    ],
)
def test_a_first_pair_is_not_taken_for_a_header(read, first):
    assert read(table("{0}\t{1}", pairs=[first, *CLEAN])) == [first, *CLEAN]


def test_pairs_keep_their_lines_and_empty_sides(tmp_path):
    path = tmp_path / "a.tsv"
    text = "```\nen\tzh\nYes.\t是。\n\t\nAlone\nen\tzh\n\t单独\nNo.\t\t\t不。\n```\n"
    path.write_text(text, encoding="utf-8")
    expected = [("Yes.", "是。", 3), ("Alone", "", 5), ("", "单独", 7), ("No.", "不。", 8)]
    assert list(read_pairs(str(path), "en", "zh")) == expected


def test_one_script_takes_source_first_and_says_so(read, caplog):
    assert read(table("{n}\t{0}\t{1}", pairs=GERMAN), tgt="de") == GERMAN
    assert "column 2 is read as en and column 3 as de" in caplog.text


@pytest.mark.parametrize("header", ["de\ten\n", "Deutsch\tEnglisch\n", "target\tsource\n"])
def test_one_script_follows_the_header(read, header, caplog):
    assert read(table("{1}\t{0}", header, GERMAN), tgt="de") == GERMAN
    assert "WARNING" not in caplog.text


@pytest.mark.parametrize("header", ["sentence1\tsentence2\n", "Column A\tColumn B\n"])
def test_numbered_names_are_a_header(read, header):
    assert read(table("{0}\t{1}", header, GERMAN), tgt="de") == GERMAN


def test_a_third_language_makes_the_choice_doubtful(read, caplog):
    rows = [(en, de, zh) for (en, de), (_, zh) in zip(GERMAN, CLEAN, strict=False)]
    assert read(spreadsheet(rows, delimiter="\t")) == [row[::2] for row in rows]
    assert "--columns" in caplog.text


@pytest.mark.parametrize(
    ("src", "tgt", "pair"),
    [
        ("ja", "zh", ("東京へ行きます。", "我去东京。")),
        ("ru", "en", ("Это мой iPhone.", "This is my iPhone.")),
        ("zu", "zh", ("Sawubona.", "你好。")),
    ],
)
def test_other_scripts_order_the_columns(read, src, tgt, pair):
    assert read(f"{pair[1]}\t{pair[0]}\n", src=src, tgt=tgt) == [pair]


@pytest.mark.parametrize(
    ("header", "columns"),
    [("", "3,2"), ("key\tLeft\tRight\n", "right, left"), ("id\tde\ten\n", "3，2")],
)
def test_columns_by_number_or_name(read, header, columns):
    assert read(table("{n}\t{1}\t{0}", header, GERMAN), tgt="de", columns=columns) == GERMAN


@pytest.mark.parametrize(
    ("columns", "message"),
    [("1", "two columns"), ("1,1", "twice"), ("1,3", "no column '3'"), ("0,1", "no column '0'")],
)
def test_wrong_columns(read, columns, message):
    with pytest.raises(UserError, match=message):
        read(table("{0}\t{1}"), columns=columns)


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("delimiter", "\t,;")
def test_spreadsheet_quoting_is_undone(read, delimiter, quoting):
    text = spreadsheet([*CLEAN, ("Two\nlines", "两\t行")], delimiter=delimiter, quoting=quoting)
    assert read(text) == [*CLEAN, ("Two lines", "两 行")]


def test_excel_quotes_tsv_cells_for_their_commas(read):
    assert read('"Well, go."\t去吧。\nNo.\t不。\n') == [("Well, go.", "去吧。"), ("No.", "不。")]


@pytest.mark.parametrize(
    "pairs",
    [
        [('"Stop!"', "“停！”"), ("Go.", "走。")],
        [('"Stop, thief!"', "“抓贼！”"), ("Well, go.", "走吧。")],
        [('"Hi," he said.', '"嗨，"他说。'), ('"A ""b"" c"', "甲")],
        [('"It began', "开始了"), ('and ended."', "又结束了。")],
        [('"It began', '开始了"'), ("Go.", "走。")],
        [('"A ""b"""', "甲"), *[("Go.", "走。")] * 1500, ('A 5" nail', "五寸钉")],
    ],
)
def test_other_quotes_in_a_tsv_are_text(read, pairs):
    assert read(table("{0}\t{1}", pairs=pairs)) == pairs


def test_a_sparse_notes_column_in_a_csv(read):
    rows = [(*pair, "checked" if pair == CLEAN[2] else "") for pair in CLEAN]
    assert read(spreadsheet(rows), "a.csv") == CLEAN


def test_typed_csv(read):
    text = 'sep=,\nEnglish, Chinese\n"Well, go.", 去吧。\n,,\nA 5" nail, 五寸钉,\n'
    assert read(text, "a.csv") == [("Well, go.", "去吧。"), ('A 5" nail', "五寸钉")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "Go.,走。\nWell, go.,去吧。\nNo.,不。\n", "line 2: 3 cells"),
        ("a.csv", "Well, go.,去吧。\nOh, no.,不。\nGo.,走。\n", "line 1: 3 cells"),
        ("a.csv", 'Go.,走。\n"Stop,停\nNo.,不。\n', "line 2: a cell opens with a quote"),
        ("a.txt", "Well, go.\nNo.\nYes.\n", "no two columns"),
        ("a.tsv", "1\tGo.\n2\tNo.\n", "only one column"),
        ("a.tsv", "id\ten\tzh\n1\tGo.\t\n", "'zh' is empty"),
        ("a.tsv", "en\tde\nGo.\tGeh.\n", "--tgt"),
    ],
)
def test_a_broken_table_is_refused_with_its_cause(read, name, text, message):
    with pytest.raises(UserError, match=message):
        read(text, name)


def test_a_stray_tab_is_reported(read, caplog):
    assert len(read(table("{0}\t{1}") + "Go\ton.\t继续。\n")) == 7
    assert "line 7: 3 cells" in caplog.text


def test_rows_are_read_only_as_they_are_needed(tmp_path):
    path = tmp_path / "a.tsv"
    path.write_bytes("Go.\t走。\n".encode() * 400_000 + b"\xff")
    assert next(read_pairs(str(path), "en", "zh")) == ("Go.", "走。", 1)


def sentences(letters):
    return st.text(letters + " ,;\"'|", max_size=12).map(lambda text: f"{letters[0]}{text}!")


@seeded
@given(st.lists(st.tuples(sentences("ab"), sentences("甲乙")), min_size=1), st.sampled_from(",;"))
def test_any_pairs_come_back_from_a_csv(read, pairs, delimiter):
    assert read(spreadsheet([("en", "zh"), *pairs], delimiter=delimiter), "a.csv") == pairs


PIECES = [*'\t\t\n\n\r,;"{}[]:<>\0 1a好', "|||", "en", "zh", "id", '{"en":', '"a"', "<tmx>", "```"]


@seeded
@given(
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.binary(),
    st.sampled_from(["a.txt", "a.csv", "a.jsonl"]),
    st.sampled_from([None, None, "2,1", "en,zh"]),
)
def test_any_content_gives_pairs_or_a_user_error(read, content, name, columns):
    with suppress(UserError):
        for source, target in read(content, name, columns=columns):
            assert (source or target) and not set(source + target) & set("\t\r\n")


@pytest.mark.parametrize(
    ("layout", "header"),
    [("{} ||| {}", "English ||| Chinese\n"), ("{}\t{}", "\ufeffen\tzh\n")],
    ids=["padded", "byte-order mark"],
)
def test_the_header_of_a_joined_file_is_skipped_however_far_down(read, layout, header):
    pairs = [(f"Room {number} is free.", f"{number}号房间空着。") for number in range(600)]
    assert read(table(layout, header, pairs) * 3) == pairs * 3
