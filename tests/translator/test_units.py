"""Every unit and segmenter, from a corpus to a translation."""

import shutil
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from nmt import Translator
from nmt.cli import run
from nmt.glossary import Glossary
from nmt.search.beam import Hypothesis, SearchSettings
from nmt.text.document import encode_line
from nmt.text.pipeline import Side
from nmt.text.units import Words
from nmt.tokens import SLOTS
from nmt.translator.drafting import Drafter
from tests.documents import pipeline
from tests.runs import TINY

PAIRS = [
    ("I like cats.", "我喜欢猫。"),
    ("Made by cloud, with flux.", "云原生。"),
    ("He has 3 dogs.", "他有3只狗。"),
]
CHOICES = [
    ("en", "unigram", "unigram", "backward"),
    ("en", "characters", "words", "jieba"),
    ("zh", "words", "characters", "forward"),
    ("zh", "hybrid", "hybrid", "bidirectional"),
    ("zh", "bpe", "words", "thulac"),
    ("en", "words", "bpe", "none"),
]
QUICK = [*TINY, "--set=model.dropout=0", "--set=data.clean.held_out=false"]
WITH_SPANS = {
    "en": "Cats see 1,250 at https://a.example/x.",
    "zh": "猫在 https://a.example/x 看1,250。",
}


@pytest.mark.parametrize(("src", "source_units", "target_units", "segmenter"), CHOICES)
def test_it_trains_moves_and_translates(tmp_path, src, source_units, target_units, segmenter):
    tgt, order = ("zh", 1) if src == "en" else ("en", -1)
    pairs = [pair[::order] for pair in PAIRS]
    corpus, words, terms = tmp_path / "pairs.tsv", tmp_path / "words.txt", tmp_path / "terms.tsv"
    corpus.write_text("".join(f"{a}\t{b}\n" for a, b in pairs), "utf-8")
    words.write_text("云原生\n", "utf-8")
    terms.write_text("Cats\t喵星人\n" if src == "en" else "猫\tfelines\n", "utf-8")
    data = {"source_units": source_units, "target_units": target_units, "segmenter": segmenter}
    data |= {"dictionary": words, "min_count": 1, "src": src, "tgt": tgt}
    flags = [f"--{split}={corpus}" for split in ("train", "dev", "test")]
    flags += [f"--set=data.{key}={value}" for key, value in data.items()]
    assert run(["train", *flags, *QUICK, "--steps=40", f"--out={tmp_path / 'run'}"]) == 0

    moved = shutil.move(tmp_path / "run", tmp_path / "moved")
    shutil.rmtree(moved / "data")
    words.unlink()
    translator = Translator.load(moved, device="cpu", threads=1)
    # From `云原生。`, characters need more than the usual limit on the output.
    found = translator.translate([source for source, _ in pairs])
    assert [each.text for each in found] == [target for _, target in pairs]
    for mode in ("hints", "strict"):
        glossary = Glossary.load(terms, src, tgt)
        [marked] = translator.translate([WITH_SPANS[src]], glossary=glossary, glossary_mode=mode)
        assert "https://a.example/x" in marked.text
        assert "1250" in marked.text.replace(",", "")
    assert ("喵星人" if src == "en" else "felines") in marked.text.lower()


@pytest.mark.parametrize("attention", ["bahdanau", "none"])
def test_a_trained_model_writes_an_unknown_word_and_it_is_replaced(tmp_path, attention):
    corpus = tmp_path / "pairs.tsv"
    corpus.write_text("I like cats.\t我喜欢猫。\nI like dogs.\t我喜欢狗。\n", "utf-8")
    flags = [f"--{split}={corpus}" for split in ("train", "dev", "test")]
    flags += ["--set=data.target_units=words", f"--set=model.attention={attention}"]
    assert run(["train", *flags, *QUICK, "--steps=15", f"--out={tmp_path / 'run'}"]) == 0
    translator = Translator.load(tmp_path / "run", device="cpu", threads=1)
    [found] = translator.translate(["I like Zork."], nbest=3)
    assert found.text == "我喜欢Zork。"
    assert not any("⁇" in other.text for other in found.nbest)


def filled(raw, output, attended, src="en", tgt="zh"):
    """The text if a model in word units wrote `output`, each `⁇` looking at a source id."""
    known = dict.fromkeys([" I", " saw", " the", " and", " cat", ".", "我", "看见", "和", "。"], 1)
    units, base = Words.learn(known, 300), pipeline(src, tgt)
    source, target = (Side(s.cleaner, s.segmenter, units) for s in (base.source, base.target))
    pipe = replace(
        base, source=source, target=target, translations={"cat": "猫", "okapi": "㺢㹢狓"}
    )
    [segment] = encode_line(pipe, raw)
    tokens = [SLOTS[0] if word == "#" else units.encode(word)[0] for word in output]
    alignment = np.ones((len(tokens), len(segment.ids) if attended else 1))
    places = [place for place, word in enumerate(output) if "⁇" in word]
    for place, source_place in zip(places, attended or (), strict=False):
        alignment[place, source_place] = 9
    engine = SimpleNamespace(
        search=lambda sources, _: [[Hypothesis(tokens, 0.0, False, False)] for _ in sources],
        follow=lambda sources, _: [(np.zeros(1), alignment) for _ in sources],
    )
    drafter = Drafter(engine, pipe, SearchSettings())
    return drafter.text(drafter.with_every_term([segment])[0])


@pytest.mark.parametrize(
    ("raw", "output", "attended", "expected"),
    [
        ("I saw Zork and the okapi.", "我 看见 ⁇ 和 ⁇ 。", [5, 2], "我看见㺢㹢狓和Zork。"),
        ("I saw Zork and the cat.", "我 看见 ⁇ 和 ⁇ 。", None, "我看见Zork和猫。"),
        ("I saw Ada Zork.", "我 看见 ⁇ ⁇ ⁇ 。", [2, 3, 3], "我看见Ada Zork。"),
        ("I saw the Zork.", "我 看见 ⁇ 。", [2], "我看见Zork。"),
        ("I saw.", "我 看见 ⁇ 。", [1], "我看见。"),
        ("I saw Zork.", "⁇ 和 ⁇ 。", None, "Zork和。"),
        ("I saw @ann and Zork and Ada.", "# 和 ⁇ 。", [5], "@ann 和Zork。"),
        ("I saw @ann and Zork and Ada.", "# 和 ⁇ 。", [7], "@ann 和Ada。"),
    ],
)
def test_an_unknown_word_comes_from_the_source(raw, output, attended, expected):
    assert filled(raw, output.split(), attended) == expected


def test_an_unknown_word_keeps_its_space():
    output = [" I", " saw", " ⁇", "."]
    assert filled("I saw Zork.", output, [2], tgt="de") == "I saw Zork."
