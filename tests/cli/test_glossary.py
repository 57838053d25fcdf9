import json

import pytest

from nmt.cli import run

TERMS = "tea\t茶\ntea\t茶\nbank\t银行\nbank\t河岸\nflu\t流感 : 感冒\nC++\tC++\n"
CORPUS = "Tea, more tea.\t茶，再来点。\nThe bank is shut.\t银行关门了。\n"


@pytest.fixture
def files(tmp_path):
    for name, text in (("terms.tsv", TERMS), ("corpus.tsv", CORPUS)):
        (tmp_path / name).write_text(text, encoding="utf-8")
    return [str(tmp_path / "terms.tsv"), "--corpus", str(tmp_path / "corpus.tsv")]


def test_findings_as_json(files, capsys):
    assert run(["glossary", *files, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {
        "terms": 4,
        "untranslated": 1,
        "duplicates": [{"term": "tea", "targets": ["茶"], "lines": [1, 2]}],
        "conflicts": [{"term": "bank", "targets": ["银行", "河岸"], "lines": [3, 4]}],
        "agreement": [
            {"term": "tea", "targets": ["茶"], "in_sources": 2, "in_references": 1},
            {"term": "bank", "targets": ["银行", "河岸"], "in_sources": 1, "in_references": 1},
        ],
    }


def test_findings_as_text_in_the_other_direction(files, capsys):
    assert run(["glossary", *files, "--src", "zh", "--tgt", "en"]) == 0
    out = capsys.readouterr().out
    assert "茶 -> tea  (lines 1, 2)" in out
    assert "in 2 of 2 (100%)" in out


@pytest.mark.parametrize("prefix", ["--", "--glossary-"])
def test_options_for_the_file_and_control_characters(tmp_path, capsys, prefix):
    (tmp_path / "a").write_bytes("tea\t茗\t茶葉\x1b[2J\n".encode("big5") * 2)
    options = [f"{prefix}encoding=big5", f"{prefix}columns=1,3"]
    assert run(["glossary", str(tmp_path / "a"), *options]) == 0
    assert "tea -> 茶葉\\x1b[2J" in capsys.readouterr().out


def test_the_remedy_names_the_glossarys_flag_and_not_the_corpuss(files, tmp_path, capsys):
    (tmp_path / "terms.tsv").write_bytes("tea\t茶葉\n".encode("big5"))
    assert run(["glossary", *files, "--glossary-encoding=utf-8"]) == 2
    assert "--glossary-encoding" in capsys.readouterr().err


def test_a_missing_file(capsys):
    assert run(["glossary", "absent.tsv"]) == 2
    assert "absent.tsv does not exist" in capsys.readouterr().err
