import json
import shutil
import subprocess
import sys

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from nmt.errors import UserError
from nmt.text.pipeline import Pipeline
from nmt.tokens import SPECIAL_COUNT
from tests.runs import ROOT


@pytest.fixture(scope="module")
def pipeline(small_data):
    return Pipeline.load(small_data)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.sampled_from("the n'.!▁\u3000，我们的") | st.characters()))
@example("Don't go. 我用iPhone15拍的，好吗？（是）")
@example("x" * 200 + " " + "的" * 200)
def test_cleaned_text_to_ids_and_back_loses_nothing(pipeline, raw):
    for side in pipeline.source, pipeline.target:
        text = side.clean(raw)
        ids = side.encode(text)
        assert side.decode(ids) == text
        assert all(id_ >= SPECIAL_COUNT for id_ in ids)
        # Preparing encodes word by word, and must agree with translating.
        assert ids == side.encode_words(side.words(text and side.prefix + text))


@pytest.mark.parametrize("text", ["  two  spaces ", "\u3000a\xa0", " ", "a\x00b"])
def test_text_that_skipped_cleaning_comes_back_too(pipeline, text):
    for side in pipeline.source, pipeline.target:
        assert side.decode(side.encode(text)) == text


def test_a_line_that_is_only_a_sound_tag_is_kept(pipeline):
    assert pipeline.source.clean(" (Applause) ") == "(Applause)"


def test_english_to_chinese_and_prepared_data_need_no_segmenter(small_data, pipeline):
    text = "Mr. Li doesn't have $3.50 -- so do I."
    code = (
        "import sys, pathlib\n"
        "sys.modules.update(dict.fromkeys(['spacy', 'jieba', 'opencc', 'torch']))\n"
        "from nmt.corpus.prepared import PreparedData\n"
        "pipeline = PreparedData.load(pathlib.Path(sys.argv[1])).pipeline\n"
        "pipeline.target.decode([300])\n"
        "print(pipeline.source.encode(pipeline.source.clean(sys.argv[2])))"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, small_data, text], cwd=ROOT)
    split = map(pipeline.source.segmenter.split_with_spacy, text.split())
    words = [word for first, *rest in split for word in (" " + first, *rest)]
    assert json.loads(printed) == pipeline.source.encode_words(words)


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("source.spm", lambda content: content[:-40], "source.spm is damaged"),
        ("pipeline.json", lambda content: content[:100], "pipeline.json is damaged"),
        ("pipeline.json", lambda content: b"[]", "pipeline.json is damaged"),
        ("pipeline.json", lambda content: b'{"format": 99}', "has format 99"),
    ],
)
def test_a_damaged_file_is_named(small_data, tmp_path, name, damage, message):
    folder = shutil.copytree(small_data, tmp_path / "copy")
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    with pytest.raises(UserError, match=message):
        Pipeline.load(folder)
