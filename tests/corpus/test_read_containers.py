import gzip
import json
import os
import random
import zipfile
from contextlib import suppress

import openpyxl
import pytest

from nmt.corpus.read import corpus_files, read_pairs
from nmt.errors import UserError
from nmt.limits import MAX_LINE_CHARACTERS

PAIRS = [("Tea & cake.", "茶和蛋糕。"), ("Where is it?", "在哪里？")]
ENGLISH, CHINESE = ("".join(f"{pair[side]}\n" for pair in PAIRS) for side in (0, 1))
TSV = "".join(f"{en}\t{zh}\n" for en, zh in PAIRS)
RECORDS = [{"id": f"doc {n}", "zh": zh, "en": en} for n, (en, zh) in enumerate(PAIRS)]
TMX = """<?xml version="1.0" encoding="UTF-16"?>
<!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx><header srclang="en"/><body>
<tu><note>checked</note><tuv xml:lang="zh-TW"><seg>茶與蛋糕。</seg></tuv>
  <tuv xml:lang="ZH-CN"><seg>茶和<hi>蛋糕</hi>。</seg></tuv>
  <tuv xml:lang="en-US"><seg><bpt i="1">&lt;b></bpt>Tea<ept i="1">&lt;/b></ept> &amp; cake.</seg>
  </tuv></tu>
<tu><tuv lang="en-GB"><seg>Where is it?</seg></tuv><tuv lang="zh"><seg>在哪里？</seg></tuv></tu>
</body></tmx>"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, content):
    with open(name, "wb") as file:  # noqa: PTH123
        file.write(content.encode() if isinstance(content, str) else content)
    return name


def write_zip(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile("a.zip", "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return "a.zip"


def write_workbook(*sheets):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"part {number}")
        for row in rows:
            sheet.append(row)
    book.save("a.xlsx")
    return "a.xlsx"


def read(corpus, src="en", tgt="zh", **options):
    return [pair[:2] for pair in read_pairs(corpus, src, tgt, **options)]


def test_aligned_files_go_by_script_and_may_end_in_blank_lines():
    write("a", ENGLISH + "\n \n")
    write("b", gzip.compress(CHINESE.encode("gbk")))
    assert read("a,b") == read("b, a") == read("a，b") == PAIRS


def test_aligned_files_in_one_script_go_by_suffix_or_else_by_order():
    for name, text in {"t.de": "Ja", "t.en": "Yes", "a": "Ja", "b": "Yes"}.items():
        write(name, text)
    assert read("t.de,t.en", tgt="de") == read("b,a", tgt="de") == [("Yes", "Ja")]


@pytest.mark.parametrize("extra", ["One more.\n", "\nOne more.\n"])
def test_aligned_files_of_unequal_length_are_refused(extra):
    corpus = f"{write('a', ENGLISH + extra)},{write('b', CHINESE)}"
    with pytest.raises(UserError, match=f"a has {2 + extra.count(chr(10))} lines but b has 2"):
        read(corpus)


def test_names_may_hold_commas():
    for name in ("x, y.tsv", "x,1.en", "x,1.zh"):
        write(name, "")
    assert [path.name for path in corpus_files("x, y.tsv")] == ["x, y.tsv"]
    assert [path.name for path in corpus_files("x,1.en,x,1.zh")] == ["x,1.en", "x,1.zh"]
    with pytest.raises(UserError, match=r"^typo\.zh does not exist"):
        read("x,1.en,typo.zh")


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_a_pipe_is_refused_rather_than_half_read():
    os.mkfifo("pipe")
    with pytest.raises(UserError, match="is a pipe"):
        read("pipe")


@pytest.mark.parametrize(
    "text",
    [
        "\n\n".join(map(json.dumps, RECORDS)),
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent="\t"),
        json.dumps(PAIRS),
        "\n".join(map(json.dumps, PAIRS)),
        "\n".join(json.dumps({"b": zh, "a": en, "score": 0.5}) for en, zh in PAIRS),
        "\n".join(
            json.dumps({"instruction": "Translate", "input": a, "output": b}) for a, b in PAIRS
        ),
    ],
)
def test_json(text):
    assert read(write("a.txt", text)) == PAIRS


def test_json_records_cross_blocks_and_keep_their_lines():
    record = json.dumps({"translation": {"en": "word " * 99 + "end", "zh": "词"}})
    pairs = list(read_pairs(write("a.jsonl", f"{record}\n" * 3000), "en", "zh", columns="zh,en"))
    assert pairs == [("词", "word " * 99 + "end", line) for line in range(1, 3001)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"en": "a", "zh": "甲"}\n{"en": "b",\n', "line 2: not valid JSON"),
        ('{"en": "a", "zh": "甲"}\n7\n', "line 2: not a JSON object"),
        ('{"router": "路由器", "art": "艺术"}', "no keys for en and zh"),
        ('{"a":' * 5000, "not valid JSON"),
        (json.dumps({"en": "a" * (MAX_LINE_CHARACTERS + 1), "zh": "甲"}), "limit"),
    ],
    ids=range(5),
)
def test_broken_json(text, message):
    with pytest.raises(UserError, match=message):
        read(write("a.jsonl", text))


def test_tmx():
    write("a.tmx.gz", gzip.compress(TMX.encode("utf-16")))
    assert read("a.tmx.gz") == PAIRS
    assert read("a.tmx.gz", "zh-Hant", "en")[0] == ("茶與蛋糕。", "Tea & cake.")


@pytest.mark.parametrize(
    ("text", "tgt", "message"),
    [
        (TMX, "de", "Its languages are: ZH-CN, en-GB"),
        (TMX[:-20], "zh", "not valid TMX"),
        ('<!DOCTYPE tmx [<!ENTITY a "aaa">]><tmx/>', "zh", "entities"),
    ],
    ids=range(3),
)
def test_broken_tmx(text, tgt, message):
    with pytest.raises(UserError, match=message):
        read(write("a.tmx", text), tgt=tgt)


@pytest.mark.parametrize(
    "members",
    [
        {"README": "x", "T.cmn-en.cmn": CHINESE, "T.cmn-en.en": ENGLISH, "T.cmn-en.xml": "<x/>"},
        {"T.en-zh_CN.en": ENGLISH, "T.en-zh_CN.zh_CN": CHINESE, "T.en-zh_CN.ids": "1\n2\n"},
        {"d/dev_en.txt": ENGLISH, "d/dev_zh.txt": CHINESE, "__MACOSX/d/._dev_en.txt": "x"},
        {"cmn.txt": TSV, "_about.txt": "Where this comes from."},
        {"information.tsv": TSV, "LICENSE.txt": "x"},
    ],
)
def test_zip(members):
    assert read(write_zip(members)) == PAIRS


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"T.de": "Ja", "T.en": "Yes"}, r"holds T\.de, T\.en"),
        ({"a.tsv": " " * (20 << 20)}, "unpacks to over"),
    ],
    ids=range(2),
)
def test_a_wrong_zip_is_refused(members, message):
    with pytest.raises(UserError, match=message):
        read(write_zip(members))


def test_a_zip_that_cannot_be_unpacked_in_pieces_is_refused():
    with pytest.raises(UserError, match="compression method"):
        read(write_zip({"a.tsv": TSV}, zipfile.ZIP_BZIP2))


def test_workbook(caplog):
    rows = [["Lesson 3"], [], [None, "英文", "中文"], *[[None, *pair] for pair in PAIRS]]
    rows += [[None, 12.0, "十二"], [None, "Lost.", "#N/A"]]
    assert read(write_workbook([["Read me"]], rows, PAIRS)) == [
        *PAIRS,
        ("12", "十二"),
        ("Lost.", ""),
    ]
    assert "read only the sheet 'part 1'" in caplog.text


def test_a_damaged_container_gives_pairs_or_a_user_error(tmp_path):
    names = write_workbook(PAIRS), write_zip({"a.en": ENGLISH, "a.zh": CHINESE})
    contents = [(tmp_path / name).read_bytes() for name in names]
    rng = random.Random(0)
    refused = 0
    for content in [*contents, gzip.compress(TMX.encode())] * 60:
        damaged = bytearray(content)
        for _ in range(2):
            damaged[rng.randrange(len(damaged))] = rng.randrange(256)
        refused += 1
        with suppress(UserError):
            read(write("damaged", bytes(damaged)))
            refused -= 1
    assert refused > 60
