import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.glossary import Glossary
from nmt.text.document import encode_line
from nmt.text.pipeline import Pipeline
from nmt.tokens import EOS, SLOTS
from nmt.translator.alignments import readable_alignment


@pytest.fixture(scope="module")
def pipeline(small_data):
    return Pipeline.load(small_data)


def evenly(pipeline, segment, target):
    weights = np.full((len(target), len(segment.ids)), 1 / len(segment.ids))
    return readable_alignment(pipeline, segment, target, weights)


def test_bytes_and_slots_are_shown_as_their_text(pipeline):
    terms = Glossary({"big router": "路由器"})
    [segment] = encode_line(pipeline, "I see a big router at https://example.com/a.", terms.find)
    rare = pipeline.target.encode("饕")
    assert len(rare) == 3
    alignment = evenly(pipeline, segment, [SLOTS[1], *rare, SLOTS[0], EOS])
    assert alignment.target == ["https://example.com/a", "饕", "路由器", "</s>"]
    assert "".join(alignment.source) == f" {segment.text}</s>"
    link = alignment.source.index(" https://example.com/a")
    assert " big router" in alignment.source
    assert [row[link] for row in alignment.weights] == pytest.approx([2 / len(segment.ids)] * 4)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.integers(SLOTS.stop, 400), max_size=12))
def test_whatever_the_model_writes_each_row_has_a_label_and_sums_to_one(pipeline, ids):
    [segment] = encode_line(pipeline, "Hello.")
    alignment = evenly(pipeline, segment, [*ids, EOS])
    assert all(map(str.strip, alignment.target))
    assert np.shape(alignment.weights) == (len(alignment.target), len(alignment.source))
    assert np.sum(alignment.weights, axis=1) == pytest.approx(1)
