import csv
import os
import shutil

import pytest

from nmt.cli import run
from nmt.config.data import DataSettings
from nmt.corpus import parallel, routing, sifting
from nmt.corpus.filters import sentence_key
from nmt.corpus.prepare import fingerprint, prepare
from nmt.corpus.prepared import PreparedData
from nmt.errors import UserError
from nmt.text.document import encode_line
from nmt.text.words import Segmenter
from nmt.tokens import EOS
from tests.runs import ROOT, SAMPLE

INPUTS = ROOT / "tests" / "fixtures" / "inputs"


def read(path):
    return [tuple(line.split("\t")[:2]) for line in path.read_text("utf-8").splitlines()]


PAIRS = read(SAMPLE / "train.tsv")[::100]


@pytest.fixture
def corpus(tmp_path):
    def write(pairs, name="pairs.tsv"):
        (tmp_path / name).write_text("".join(f"{a}\t{b}\n" for a, b in pairs), "utf-8")
        return str(tmp_path / name)

    return write


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def held_out(corpus):
    other = corpus([("A held-out line.", "留出的一行。")], "other.tsv")
    return {"dev": other, "test": other}


def dropped(out):
    with (out / "dropped.tsv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, dialect="excel-tab"))


def test_the_noisy_corpus_is_cleaned_and_accounted_for(out, held_out, capsys):
    splits = [f"--{split}={path}" for split, path in held_out.items()]
    assert run(["prepare", f"--train={INPUTS / 'noisy.tsv'}", *splits, f"--out={out}"]) == 0
    assert read(out / "train.tsv") == read(INPUTS / "noisy.cleaned.tsv")
    assert {int(row["line"]): row["reason"] for row in dropped(out)} == {
        12: "copies",
        13: "empty",
        14: "empty",
        15: "duplicates",
        16: "length_ratio",
    }
    printed = " ".join(capsys.readouterr().out.split())
    assert "sound_tags 5" in printed
    assert "Read 16 pairs and dropped 5" in printed


@pytest.mark.parametrize(("src", "tgt"), [("en", "zh"), ("zh", "en")])
def test_five_pairs_are_enough_and_the_ids_spell_them(corpus, out, src, tgt):
    data = prepare(DataSettings(src=src, tgt=tgt, train=[corpus(PAIRS[:5])]), out)
    assert data.summary.sizes == {"train": 3, "dev": 1, "test": 1}
    pairs = [pair for split in data.summary.sizes for pair in read(out / f"{split}.tsv")]
    assert sorted(pairs) == sorted(pair if src == "en" else pair[::-1] for pair in PAIRS[:5])
    for row, (source, target) in enumerate(read(out / "train.tsv")):
        assert data.train.source[row].tolist() == [*data.pipeline.source.encode(source), EOS]
        assert data.train.target[row].tolist() == [*data.pipeline.target.encode(target), EOS]


def test_no_source_is_in_two_splits(corpus, out):
    again = [(source.upper().rstrip(".?"), f"那么，{target}") for source, target in PAIRS]
    prepare(DataSettings(train=[corpus(PAIRS + again)]), out)
    splits = [
        {sentence_key(source) for source, _ in read(out / f"{split}.tsv")}
        for split in ("train", "dev", "test")
    ]
    assert all(splits)
    assert sum(map(len, splits)) == len(set().union(*splits)) == len(PAIRS)


def test_given_references_stay_as_they_are_and_their_sources_leave_training(corpus, out):
    dev = [
        (f"<i>{PAIRS[0][0].lower()}</i>", "（掌聲）３個,"),
        ("Copy.", "Copy."),
        ("Copy.", "Copy."),
    ]
    data = prepare(DataSettings(train=[corpus(PAIRS)], dev=corpus(dev, "dev.tsv")), out)
    assert data.dev.references == [reference for _, reference in dev]
    assert data.dev.lines == [encode_line(data.pipeline, source) for source, _ in dev]
    assert [(row["line"], row["reason"]) for row in dropped(out)] == [("1", "held_out")]
    assert data.summary.sizes["test"] > 0


def test_duplicates_and_held_out_sources_can_be_kept(corpus, out):
    path, clean = corpus(PAIRS[:3] * 2), {"duplicates": False, "held_out": False}
    data = prepare(DataSettings(train=[path], dev=path, test=path, clean=clean), out)
    assert len(data.train) == 6


def test_a_split_off_source_is_cleaned_once(corpus, out):
    pairs = [(f"Type &amp;lt; {source}", target) for source, target in PAIRS[:5]]
    data = prepare(DataSettings(train=[corpus(pairs)]), out)
    assert data.dev.lines[0][0].text.startswith("Type &lt;")


def test_a_cut_target_has_no_end_token_and_dev_is_never_cut(corpus, out):
    long = (
        "We read many old books in the library every day.",
        "我们每天在图书馆里读很多旧书。" * 2,
    )
    dev = corpus([(f"Yes, {long[0]}", long[1])], "dev.tsv")
    train = [corpus([long, ("Hi.", "嗨。")])]
    data = prepare(DataSettings(train=train, dev=dev, test=dev, max_length=6), out)
    assert data.summary.truncated == 1
    assert (data.train.source.lengths[0], data.train.target.lengths[0]) == (6, 6)
    assert [data.train.target[row][-1] == EOS for row in (0, 1)] == [False, True]
    assert sum(len(segment.ids) for segment in data.dev.lines[0]) > 10


def test_segmented_text_prepares_as_raw_text_does(corpus, tmp_path):
    raw = [(target.rstrip("。？！"), source) for source, target in PAIRS]
    spaced = [(" ".join(Segmenter("zh")(source)), target) for source, target in raw]
    first, second = (
        prepare(DataSettings(src="zh", tgt="en", train=[corpus(pairs)]), tmp_path / name)
        for name, pairs in (("raw", raw), ("spaced", spaced))
    )
    assert first.train.source.values.tolist() == second.train.source.values.tolist()
    assert first.dev.lines == second.dev.lines
    assert second.pipeline.source.clean("今天 天气 不错") == "今天天气不错"
    assert first.pipeline.source.clean("好的 谢谢") == "好的 谢谢"


def test_optional_steps_are_stored_and_drop_no_pair(corpus, out, held_out):
    pairs = [("What would you have done if it had been you?", "如果换成是你，你当时会怎么做呢？")]
    pairs += [("The cats sleep.", "猫在睡觉。"), ("Me too.", "我也是。")]
    steps = {"remove_stop_words": True, "stem": True, "remove_punctuation": True}
    prepare(DataSettings(train=[corpus(pairs)], clean=steps, **held_out), out)
    assert read(out / "train.tsv") == [pairs[0], ("cat sleep", "猫在睡觉。"), pairs[2]]
    assert PreparedData.load(out).pipeline.source.clean("The dogs!") == "dog"


def test_losing_most_of_a_corpus_stops_with_the_reason(corpus, out):
    train = [corpus([*PAIRS[:10], *((source, source) for source, _ in PAIRS[10:30])])]
    with pytest.raises(UserError, match=r"drop 20 of the 30 pairs.*copy of the source"):
        prepare(DataSettings(train=train), out)
    assert prepare(DataSettings(train=train, max_dropped=1), out).summary.dropped["copies"] == 20


@pytest.mark.parametrize("size", [0, 2])
def test_too_few_pairs_are_refused(corpus, out, size):
    with pytest.raises(UserError, match=r"pairs\.tsv"):
        prepare(DataSettings(train=[corpus(PAIRS[:size])]), out)


def test_dropped_text_is_no_formula_or_escape(corpus, out):
    prepare(DataSettings(train=[corpus([*PAIRS[:9], ("=SUM(A1)\x1b[2J", "")])]), out)
    assert dropped(out)[0]["source"] == "'=SUM(A1)\\x1b[2J"


def test_the_input_folder_is_refused_as_output(corpus, tmp_path):
    path = corpus(PAIRS, "train.tsv")
    assert run(["prepare", "--train", path, "--out", str(tmp_path)]) == 2
    assert read(tmp_path / "train.tsv") == PAIRS


def test_data_is_reused_only_while_inputs_settings_and_output_are_unchanged(corpus, out, caplog):
    def is_reused(pairs, **settings):
        caplog.clear()
        with caplog.at_level("INFO", "nmt"):
            prepare(DataSettings(train=[corpus(pairs)], **settings), out)
        return "Reusing" in caplog.text

    assert [is_reused(PAIRS[:5]), is_reused(PAIRS[:5])] == [False, True]
    assert not is_reused(PAIRS[4::-1])
    assert not is_reused(PAIRS[4::-1], max_length=50)
    (out / "train.source.bin").write_bytes(b"")
    assert not is_reused(PAIRS[4::-1], max_length=50)
    (out / "dev.tsv").unlink()
    assert not is_reused(PAIRS[4::-1], max_length=50)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_read_for_its_fingerprint_and_never_counts_as_unchanged(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    settings = DataSettings(train=[str(tmp_path / "pipe")])
    assert fingerprint(settings)["train"] != fingerprint(settings)["train"]


def test_workers_write_the_same_files(corpus, tmp_path, monkeypatch):
    # Japanese needs no dictionary, which keeps the workers' start short.
    pairs = [(f"{target}です", target) for _, target in PAIRS]
    settings = DataSettings(src="ja", tgt="ja", train=[corpus(pairs)], columns="1,2")
    prepare(settings, tmp_path / "one", workers=1)
    monkeypatch.setattr(sifting, "BATCH_CHARACTERS", 300)
    monkeypatch.setattr(parallel, "MIN_BATCHES_FOR_WORKERS", 2)
    prepare(settings, tmp_path / "two", workers=2)
    for path in (tmp_path / "one").iterdir():
        assert path.read_bytes() == (tmp_path / "two" / path.name).read_bytes(), path.name


def test_the_sample_of_a_long_stream_is_bounded_and_even(monkeypatch):
    monkeypatch.setattr(routing, "_SAMPLE_PAIRS", 100)
    sample = routing.EvenSample()
    for start in range(0, 3000, 30):
        sample.add([(str(number), "") for number in range(start, start + 30)])
    assert [int(source[0]) for source, _ in sample.word_pairs()] == list(range(0, 3000, 32))


@pytest.mark.parametrize("name", ["prepared.json", "train.target.bin", "train.links.lengths.bin"])
def test_damaged_data_is_refused(small_data, tmp_path, name):
    folder = shutil.copytree(small_data, tmp_path / "copy")
    (folder / name).write_bytes((folder / name).read_bytes()[:-8])
    with pytest.raises(UserError, match="nmt prepare"):
        PreparedData.load(folder)


def test_a_stored_folder_of_this_format_still_loads_and_encodes_alike():
    """Made by `nmt prepare --train tests/fixtures/inputs/noisy.tsv`."""
    folder = ROOT / "tests" / "fixtures" / "prepared"
    data = PreparedData.load(folder)
    pairs = read(folder / "train.tsv")
    assert len(data.train) == len(pairs) == 9
    for row, (source, target) in enumerate(pairs):
        assert data.train.source[row].tolist() == [*data.pipeline.source.encode(source), EOS]
        assert data.train.target[row].tolist() == [*data.pipeline.target.encode(target), EOS]
    assert data.dev.lines == [encode_line(data.pipeline, source) for source in data.dev.sources]
