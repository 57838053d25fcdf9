import pytest

from benchmarks.interfaces.__main__ import choose, table
from benchmarks.interfaces.cases import Case, Measured
from benchmarks.peers.peer import tokens_per_second
from benchmarks.peers.report import comparison
from benchmarks.peers.stages import SEARCH_SPEED, STAGES, TRAIN_SPEED, Result, could_be_fastest
from benchmarks.tables import figure


def cells(text, title):
    (row,) = (line for line in text.splitlines() if line.startswith(f"| {title} |"))
    return [cell.strip() for cell in row.split("|")[2:-1]]


def stages(pairs, **search):
    measured = {TRAIN_SPEED: [{"pairs": rate} for rate in pairs], SEARCH_SPEED: [search]}
    return {stage: Result(measured.get(stage, [])) for stage in STAGES}


@pytest.mark.parametrize(
    ("value", "text"), [(0.01234, "0.0123"), (12.34, "12.3"), (12345.6, "12,346"), (None, "-")]
)
def test_figures_keep_three_digits(value, text):
    assert figure(value) == text


def test_each_median_is_compared_with_the_peer_that_is_best_at_it():
    first = stages([100, 900, 200], beam=50, process=8, epochs=11, beam_bleu=29, beam_length=0.9)
    second = stages([50], beam=100, process=2)
    own = stages([600], beam=500, process=1)
    text = comparison(own, {"first": first, "second": second}, first)
    assert cells(text, "first") == ["-", "11", "200", "50.0 (29.0)", "-", "-", "8.00", "0.900, -"]
    assert cells(text, "nmt / fastest peer")[2:7] == ["3.00x", "5.00x", "-", "-", "0.50x"]


def test_figures_from_different_runs_give_no_ratio():
    earlier = stages([100], beam=50) | {TRAIN_SPEED: Result([{"pairs": 100}], "earlier")}
    text = comparison(stages([600], beam=500), {"peer": earlier}, earlier)
    assert cells(text, "nmt / fastest peer")[2:4] == ["-", "10.00x"]


def test_a_peer_sits_out_only_if_it_is_far_behind_in_everything():
    fast, quick_to_start = {"beam": 900, "process": 6}, {"beam": 200, "process": 1}
    close, slow = {"beam": 700, "process": 6}, {"beam": 200, "process": 6}
    peers = [fast, quick_to_start, close, slow]
    assert [could_be_fastest(peer, peers) for peer in peers] == [True, True, True, False]


def test_a_training_rate_leaves_out_the_warm_up_and_weighs_by_time():
    assert tokens_per_second("1 tok/s\n100 tok/s\n300 tok/s", r"(\d+) tok/s") == pytest.approx(150)


def test_rows_are_chosen_compared_with_their_baseline_and_marked_when_they_fail():
    cases = [Case("a 10", None, 10), Case("a 100", None, 100, "a 10"), Case("b", None)]
    assert choose(cases, ["^a"], ["100"]) == cases[:1]
    text = table(cases, {"a 10": [Measured(1, 30)], "a 100": [Measured(8, 40)]})
    assert cells(text, "a 100") == ["8.00", "12.5", "40.0", "8.00x"]
    assert cells(text, "b")[0] == "failed"
