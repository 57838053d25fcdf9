import pytest

from nmt.cli import run
from tests.runs import ROOT

PAIRS = ROOT / "tests" / "fixtures" / "inputs" / "pairs" / "clean.tsv"
SENTENCE = "Our neighbour sold 1,200 red apples at https://example.org/a?b=1 last week."


@pytest.fixture
def augment(capsys):
    def lines(*arguments):
        assert run(["augment", *map(str, arguments)]) == 0
        return capsys.readouterr().out.splitlines()

    return lines


@pytest.mark.parametrize("method", ["eda", "swap", "delete", "tfidf", "word-dropout"])
def test_numbers_links_and_terms_are_kept(augment, small_data, tmp_path, method):
    (tmp_path / "terms.tsv").write_text("red apple\t红苹果\n", encoding="utf-8")
    flags = "--data", small_data, "--glossary", tmp_path / "terms.tsv", "--strength=0.6"
    lines = augment(SENTENCE, "--method", method, *flags)
    assert len(lines) == 5
    assert len(set(lines)) > 2
    for line in lines:
        assert "1,200 red apples" in line
        assert " https://example.org/a?b=1" in f" {line}"
        assert ("<unk>" in line) <= (method == "word-dropout")


def test_the_seed_decides(augment, small_data):
    flags = SENTENCE, "--data", small_data, "--set=augment.tfidf=0.5"
    assert augment(*flags) == augment(*flags, "--seed=1") != augment(*flags, "--seed=2")


def test_bpe_dropout_shows_pieces(augment, small_data):
    flags = "--data", small_data, "--method=bpe-dropout", "--strength=1", "--copies=1"
    assert augment("We ate 25 figs.", *flags) == ["▁ W e ▁ a t e ▁25 ▁ f i g s ."]


def test_chinese_lines_with_a_synonym_file(augment, tmp_path):
    (tmp_path / "in.txt").write_bytes("我买了3辆自行车。\r\n\r\n自行车很贵。\r\n".encode("gbk"))
    (tmp_path / "s.txt").write_text("Za01A01= 自行车 单车\n", encoding="utf-8")
    flags = "--train", PAIRS, "--src=zh", "--synonyms", tmp_path / "s.txt", "--strength=1"
    lines = augment("--input", tmp_path / "in.txt", "--method=replace", *flags)
    assert lines == ["我买了3辆单车。", "", "单车很贵。"]


def test_deletion_does_not_join_numbers(augment):
    flags = "--train", PAIRS, "--src=zh", "--method=delete", "--strength=1", "--copies=20"
    assert set(augment("书3和5", *flags)) == {"书3 5", "3和5"}


def test_words_that_the_vocabulary_lacks_are_kept(augment):
    flags = "--train", PAIRS, "--set=data.source_units=words", "--method=swap", "--copies=1"
    assert augment("Zyzzyva quokka, axolotl.", *flags) == ["Zyzzyva quokka, axolotl."]


def test_a_noised_copy_of_a_corpus(augment, tmp_path):
    out = tmp_path / "out.tsv"
    flags = "--method=swap", "--strength=0.3", "--copies=2", "--output", out
    assert augment("--train", PAIRS, *flags) == []
    given, written = (
        [row.split("\t") for row in path.read_text(encoding="utf-8").splitlines()]
        for path in (PAIRS, out)
    )
    doubled = [row for row in given for _ in range(2)]
    assert written != doubled
    assert [(sorted(s), t) for s, t in written] == [(sorted(s), t) for s, t in doubled]


def test_prepared_data_gives_its_training_pairs(augment, small_data):
    rows = (small_data / "train.tsv").read_text(encoding="utf-8").splitlines()
    lines = augment("--data", small_data, "--method=delete")
    assert lines != rows
    assert [line.split("\t")[1] for line in lines] == [row.split("\t")[1] for row in rows]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give a sentence"),
        (["Hi.", "--strength=0"], "--strength is above 0"),
        (["Hi.", "--strength=0.2", "--set=augment.eda=0.1"], "Add --method"),
        (["Hi.", "--input", PAIRS], "not both"),
        (["--input", PAIRS], "Give it with --train"),
        (["Hallo.", "--src=de"], "Name yours with --train"),
        (["你好吗？", "--train", PAIRS], "The text is not in en"),
    ],
)
def test_mistakes(capsys, arguments, message):
    assert run(["augment", *map(str, arguments)]) == 2
    assert message in capsys.readouterr().err


def test_the_corpus_is_not_overwritten(capsys, tmp_path):
    corpus = tmp_path / "pairs.tsv"
    corpus.write_bytes(PAIRS.read_bytes())
    assert run(["augment", "--train", str(corpus), "--output", str(corpus)]) == 2
    assert "would overwrite" in capsys.readouterr().err
    assert corpus.read_bytes() == PAIRS.read_bytes()
