import sys

import pytest

from nmt.cli import run
from nmt.vectors.files import read_vectors

ROYALS = "man 1 1 0\nwoman 1 -1 0\nking 1 1 3\nqueen 1 -1 3\n\x1b[2J -1 0 0\n"
TEXT = "Der Hund sieht die Katze.\nDie Katze sieht den Hund.\n" * 3


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.vec").write_text(ROYALS, "utf-8")
    (tmp_path / "a.txt").write_text(TEXT, "utf-8")
    (tmp_path / "empty.txt").touch()


def vectors(arguments):
    return run(["vectors", *arguments.split()])


def test_lists_and_map(tmp_path, capsys):
    assert vectors("a.vec --near King --analogy man king woman --count 1 --map a.svg") == 0
    assert capsys.readouterr().out == (
        "Nearest to King\n   0.818  queen\nman is to king as woman is to\n   0.849  queen\n"
    )
    assert ">queen<" in (tmp_path / "a.svg").read_text("utf-8")


def test_words_cannot_command_the_terminal(capsys):
    assert vectors("a.vec --near man") == 0
    assert "\\x1b[2J" in capsys.readouterr().out


def test_training_on_text_follows_its_options(tmp_path):
    def learnt(options):
        assert vectors(f"--text a.txt --lang en --out b.vec --size 6 --epochs 40 {options}") == 0
        return read_vectors(tmp_path / "b.vec")

    assert learnt("--min-count 4").words == ["hund", "sieht", "die", "katze", "."]
    usual = learnt("").matrix.tolist()
    assert (len(usual), len(usual[0])) == (7, 6)
    assert learnt("").matrix.tolist() == usual
    for other in ("--seed 2", "--window 1", "--epochs 9", "--method cbow"):
        assert learnt(other).matrix.tolist() != usual


def test_training_on_one_side_of_a_corpus(tmp_path):
    pairs = (f"I have {number} cats.\t我有{number}只猫。\n" for number in range(20))
    (tmp_path / "a.tsv").write_text("".join(pairs), "utf-8")
    assert vectors("--train a.tsv --lang zh-CN --method svd --out b.vec") == 0
    assert read_vectors(tmp_path / "b.vec").words == ["我", "有", "只", "猫", "。"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "give --lang, --out"),
        ("--text a.txt --out b.vec", "give --lang, --out"),
        ("a.vec --out b.vec", "not both"),
        ("b.vec", "b.vec does not exist"),
        ("a.vec --near pear", "no vector for 'pear'"),
        ("a.vec --map a.vec", "would overwrite"),
        ("--text a.txt --lang en --out a.txt", "would overwrite"),
        ("--train a.txt --lang en --out b.vec --map a.txt", "would overwrite"),
        ("--text a.txt --lang en --out b.vec --map b.vec", "are both"),
        ("--text empty.txt --lang en --out b.vec", "holds no text"),
        ("--text a.txt --lang english --out b.vec", "--lang cannot be"),
        ("--train a.txt --lang de --out b.vec", "the corpus is en and zh"),
        ("--train a.txt --data . --lang en --out b.vec", "not both"),
    ],
)
def test_mistakes(tmp_path, capsys, arguments, message):
    assert vectors(arguments) == 2
    assert message in capsys.readouterr().err
    assert (tmp_path / "a.vec").read_text("utf-8") == ROYALS
    assert (tmp_path / "a.txt").read_text("utf-8") == TEXT


def test_a_missing_extra_is_named(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    assert vectors("--text a.txt --lang en --out b.vec") == 2
    assert 'pip install -e ".[vectors]"' in capsys.readouterr().err
