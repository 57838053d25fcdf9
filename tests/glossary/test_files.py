import openpyxl
import pytest

from nmt.errors import UserError
from nmt.glossary import Glossary
from nmt.limits import MAX_TERM_CHARACTERS


@pytest.fixture
def load(tmp_path):
    def load(text, name="terms.dic", *languages, **options):
        (tmp_path / name).write_bytes(text.encode(options.get("encoding", "utf-8")))
        return Glossary.load(tmp_path / name, *languages, **options).targets

    return load


@pytest.mark.parametrize(
    ("cell", "targets"),
    [
        ("甲 : 乙 : ABC", ("甲", "乙", "ABC")),
        ("甲；乙;丙 | 丁 / 戊", tuple("甲乙丙丁戊")),
        ("甲 (ABC) [in law; rare] : 乙[俗称]", ("甲 (ABC)", "乙")),
        ("甲【旧称】", ("甲",)),
        *[
            (cell, (cell,))
            for cell in ("[确定]", "a[i]", "输入/输出", "比例 1:2", "臺灣：Ａ", "<b>甲</b>")
        ],
    ],
)
def test_alternatives_and_notes(load, cell, targets):
    assert load(f"art\t艺术\nthing\t{cell}\n")["thing"] == targets


def test_the_same_file_serves_the_other_direction(load):
    targets = load("flu; influenza\t流感 [口语] : 流行性感冒\n", "terms.tsv", "zh", "en")
    assert targets == dict.fromkeys(["流感", "流行性感冒"], ("flu", "influenza"))


def test_extra_columns_and_repeated_terms(load):
    text = "id,sourceLang,targetLang,description,sourceString,targetString\n"
    text += (
        '1,en,zh,"A place, for money",bank,银行\n2,en,zh,By a river,bank,河岸\n3,en,zh,,bank,银行\n'
    )
    assert load(text, "terms.csv") == {"bank": ("银行", "河岸")}


@pytest.mark.parametrize("first", ["United States\tUSA", "term\t术语", "Name\tName", "source\tSRC"])
def test_a_first_entry_is_no_header(load, first):
    assert len(load(f"{first}\nart\t艺术\ntea\t茶\nrice\t米\n")) == 4


def test_terms_that_stay_untranslated(load):
    assert load("C++,C++\niPhone,iPhone\n", "a.csv") == {"C++": ("C++",), "iPhone": ("iPhone",)}


def test_an_encoding_and_columns_can_be_named(load):
    text = "art\t美術\t藝術\n"
    assert load(text, encoding="big5", columns="1,3") == {"art": ("藝術",)}


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["序号", "中文", "英文", "备注"],
        [1, "路由器", "router", "设备"],
        [2, "报警", 911],
    ):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert Glossary.load(tmp_path / "a.xlsx").targets == {"router": ("路由器",), "911": ("报警",)}


def test_a_row_without_a_translation_is_reported(load, caplog):
    assert list(load("art\t艺术\n# food\ntea\t\nrice\t米\n")) == ["art", "rice"]
    assert "1, from line 3" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("term\ttranslation\n", "holds no terms"),
        ("art 艺术\n", "Put a tab"),
        (f"art\t{'艺' * (MAX_TERM_CHARACTERS + 1)}\n", "line 1: longer than the limit"),
    ],
    ids=range(3),
)
def test_a_bad_file_is_refused(load, text, message):
    with pytest.raises(UserError, match=message):
        load(text)
