import re
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.evaluation.analysis import analyse
from nmt.evaluation.bootstrap import RESAMPLES, Estimate, judge
from nmt.evaluation.breakdowns import by_frequency, by_length
from nmt.evaluation.metrics import Scorer
from nmt.evaluation.systems import System
from nmt.evaluation.training_text import Imprint
from tests.report.pages import sample_pairs, spoilt

METRICS = "bleu", "chrf"
SOURCES, REFERENCES = sample_pairs(101)
GOOD, ALIKE, BAD = (spoilt(REFERENCES, *each) for each in ((0.1, 0), (0.1, 1), (0.3, 2)))


def figures_of(*outputs, references=REFERENCES, sources=SOURCES):
    systems = [System(name, lines) for name, lines in zip("abc", outputs, strict=False)]
    return analyse(systems, sources, [references], "en", "zh").figures


@pytest.fixture(scope="module")
def figures():
    return figures_of(GOOD, ALIKE, BAD)


def test_scores_intervals_and_p_values_equal_those_of_the_sacrebleu_command(figures, tmp_path):
    for name, lines in {"ref": REFERENCES, "a": GOOD, "b": ALIKE, "c": BAD}.items():
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    command = "sacrebleu ref -tok zh -i a b c -m bleu chrf --paired-bs --quiet -w 4 -f latex"
    table = subprocess.check_output([sys.executable, "-m", *command.split()], cwd=tmp_path).decode()
    theirs = re.findall(r"([\d.]+) \([\d.]+ \S+ ([\d.]+)\)", table)  # score (mean ± half)
    ours = [(s[name], s[f"{name}_interval"]) for s in figures["systems"] for name in METRICS]
    for (score, (low, high)), their in zip(ours, theirs, strict=True):
        assert [score, (high - low) / 2] == pytest.approx(list(map(float, their)), abs=1e-4)
    p_values = [pair[name]["p_value"] for pair in figures["comparisons"][:2] for name in METRICS]
    assert [f"{p:.4f}" for p in p_values] == re.findall(r"p = ([\d.]+)", table)

    system, their = figures["systems"][0], sacrebleu.corpus_bleu(GOOD, [REFERENCES], tokenize="zh")
    assert (system["precisions"], system["brevity_penalty"]) == (their.precisions, their.bp)
    assert system["brevity_penalty"] < 1


def test_verdicts(figures):
    chance, worse, _ = figures["comparisons"]
    assert (chance["outcome"], worse["outcome"]) == ("unclear", "worse")
    assert chance["verdict"].startswith("No clear difference between a and b")
    assert worse["verdict"].startswith("a is significantly better than c")
    assert figures_of(BAD, GOOD)["comparisons"][0]["outcome"] == "better"


def test_identical_systems_are_called_identical():
    (pair,) = figures_of(GOOD, [f"{line} " for line in GOOD])["comparisons"]
    assert (pair["outcome"], pair["bleu"]["p_value"]) == ("identical", 1)


def test_systems_that_differ_only_where_bleu_cannot_see_are_not_significant():
    spaced = [line.replace("。", " 。") for line in GOOD]
    (pair,) = figures_of(GOOD, spaced)["comparisons"]
    assert (pair["outcome"], pair["bleu"]["p_value"]) == ("unclear", 1)


def test_one_sentence_proves_nothing():
    reference = ["我今天坐火车去北京。"]
    (pair,) = figures_of(reference, ["好"], references=reference, sources=[])["comparisons"]
    assert (pair["outcome"], "too few" in pair["verdict"]) == ("unclear", True)


def test_a_small_p_is_not_enough_if_the_interval_holds_zero():
    gain = Estimate(1.8, np.random.default_rng(0).normal(1.8, 1, RESAMPLES))
    assert gain.p_value < 0.05
    assert judge("a", "b", gain, lines=500, differing=400) == {
        "outcome": "unclear",
        "verdict": "b is ahead of a by 1.80 BLEU, but the evidence is borderline.",
    }


def test_each_length_is_scored_as_a_corpus_of_its_own():
    lengths = [3 + 4 * (index % 3) for index in range(len(GOOD))]
    sources = ["word, " * length for length in lengths]
    buckets = figures_of(GOOD, sources=sources)["systems"][0]["by_length"]
    assert [(each["mean_length"], each["lines"]) for each in buckets] == [
        (3, 34),
        (7, 34),
        (11, 33),
    ]
    for start, bucket in enumerate(buckets):
        own = sacrebleu.corpus_bleu(GOOD[start::3], [REFERENCES[start::3]], tokenize="zh").score
        assert bucket["bleu"] == pytest.approx(own)
        assert bucket["bleu_interval"][0] < own < bucket["bleu_interval"][1]


@settings(max_examples=6, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 90) | st.just(30_000), min_size=101, max_size=101))
def test_every_line_is_in_one_bucket_and_no_bucket_is_tiny(lengths):
    (buckets,) = by_length(lengths, [Scorer([REFERENCES], "zh").bleu_statistics(GOOD)])
    assert sum(bucket["lines"] for bucket in buckets) == len(lengths)
    for bucket in buckets:
        assert bucket["lines"] == sum(bucket["from"] <= n <= bucket["to"] for n in lengths) >= 20


def test_accuracy_by_frequency():
    frequencies = Counter(the=1000, cat=9, dog=1)
    unseen, rare, common = by_frequency(
        [["the", "the", "dog"], ["cat"]], [["the", "cat", "purrs"], ["cat"]], frequencies
    )
    assert unseen == {"from": 0, "to": 0, "words": 1, "recall": 0, "precision": None, "f1": 0}
    assert rare == {"from": 1, "to": 9, "words": 2, "recall": 50, "precision": 50, "f1": 50}
    assert (common["to"], common["recall"], common["precision"]) == (None, 100, 50)


def test_faults_are_counted_unless_the_reference_has_them_too():
    references = ["你好。", "哈哈哈。", "", "再见。", "走吧。"]
    lines = ["你好你好。", "哈哈哈哈。", "", " ", "走"]
    system = System("a", lines, cut_off=[False, False, False, False, True])
    analysis = analyse([system, System("file", references)], [], [references], "en", "zh")
    assert analysis.faults[0] == {
        "cut_off": {4},
        "repeating": {0},
        "empty": {3},
        "in_training": None,
    }
    counts = [
        [s[k] for k in ("cut_off", "repeating", "empty")] for s in analysis.figures["systems"]
    ]
    assert counts == [[1, 1, 1], [None, 0, 0]]


def test_a_leak_is_laid_at_the_right_door():
    sources, references = ["Go!", "Stay.", "go", ""], ["走！", "留下。", "去", "空"]
    leaky = Imprint.of([("GO.", "走吧，走。"), ("", "空")]).against(sources)
    assert (leaky.seen, leaky.word_counts["走"]) == ({0, 2}, 2)
    systems = [
        System("clean", references, training=Imprint.of([("Run.", "跑。")]).against(sources)),
        System("leaky", references, training=leaky),
    ]
    (warning,) = analyse(systems, sources, [references], "en", "zh").figures["warnings"]
    assert "training data of leaky: 2 of 4." in warning
