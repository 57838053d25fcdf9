import itertools
import queue
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.cli import batches
from nmt.cli.batches import ArrivingBatches, full_batches, with_progress
from nmt.errors import UserError


@pytest.mark.parametrize("batching", [full_batches, ArrivingBatches])
@settings(derandomize=True, deadline=None, max_examples=40)
@given(lines=st.lists(st.text("ab", max_size=6), max_size=20))
def test_batches_hold_every_line_in_order_and_stay_small(batching, lines):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "BATCH_LINES", 3)
        patch.setattr(batches, "BATCH_CHARACTERS", 5)
        made = list(batching(lines))
    assert list(itertools.chain(*made)) == lines
    assert all(1 <= len(batch) <= 3 and len("".join(batch[:-1])) < 5 for batch in made)


def test_a_line_is_not_held_back_for_the_next():
    producer = queue.Queue()
    arriving = ArrivingBatches(iter(producer.get, None))
    for line in ["one", "", "three"]:
        producer.put(line)
        assert next(arriving) == [line]
    producer.put(None)
    assert list(arriving) == []


def test_a_fast_producer_is_read_at_most_one_batch_ahead(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_LINES", 10)
    taken, leads = 0, []

    def producer():
        for number in range(1000):
            leads.append(number - taken)
            yield "line"

    for batch in ArrivingBatches(producer()):
        taken += len(batch)
    assert taken == 1000
    assert max(leads) <= 20  # the batch that is being handed over, and the next


def test_a_fault_comes_after_the_lines_before_it():
    def producer():
        yield "good"
        raise UserError("line 2")

    arriving = ArrivingBatches(producer())
    assert next(arriving) == ["good"]
    with pytest.raises(UserError, match="line 2"):
        next(arriving)


@pytest.mark.parametrize("watched", [False, True])
def test_the_bar_is_only_for_a_terminal(monkeypatch, capsys, watched):
    from rich.console import Console

    monkeypatch.setattr(sys.stderr, "isatty", lambda: watched)
    console = Console(stderr=True, force_terminal=True, force_interactive=True, _environ={})
    monkeypatch.setattr(batches, "stderr", lambda: console)
    lines = [["a"] * 300, ["b"] * 300]
    assert list(with_progress(lines, 600)) == lines
    out, err = capsys.readouterr()
    assert out == ""
    assert ("600/600" in err) == watched
