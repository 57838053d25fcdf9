"""Units, segmenters and a model's pipeline, as preparing applies them."""

import shutil
from dataclasses import replace

import pytest

from nmt.config.data import CleanSettings, DataSettings
from nmt.corpus.marking import COUNT, KINDS, TERM, VERBATIM
from nmt.corpus.prepare import fingerprint, prepare
from nmt.corpus.prepared import PreparedData
from nmt.errors import UserError
from nmt.text.pipeline import Pipeline
from nmt.tokens import EOS
from tests.runs import ROOT, SAMPLE

FIXTURES = ROOT / "tests" / "fixtures"
CLEAN = (str(FIXTURES / "inputs" / "pairs" / "clean.tsv"),)
MARKABLE = "See https://example.com for 25 reasons.\t请看 https://example.com 上的25条理由。"
TERMS = [
    "The giraffe eats.\t长颈鹿，吃吧。",
    "I saw a giraffe.\t我看见了长颈鹿。",
    "A giraffe?\t长颈鹿？",
]


@pytest.fixture
def prepared(tmp_path):
    def prepare_rows(rows, pipeline=None, **settings):
        (tmp_path / "pairs.tsv").write_text("\n".join(rows), "utf-8")
        (tmp_path / "held.tsv").write_text("Hello.\t你好。", "utf-8")
        pairs, held = str(tmp_path / "pairs.tsv"), str(tmp_path / "held.tsv")
        data = DataSettings(train=(pairs,), dev=held, test=held, **settings)
        return prepare(data, tmp_path / "out", 1, pipeline)

    return prepare_rows


def test_data_stored_before_there_were_units_is_reused(tmp_path, caplog):
    folder = shutil.copytree(FIXTURES / "prepared", tmp_path / "prepared")
    (folder / ".nmt-folder").write_text("prepared data")
    with caplog.at_level("INFO", "nmt"):
        prepare(DataSettings(train=(str(FIXTURES / "inputs" / "noisy.tsv"),)), folder)
    assert (folder / "pipeline.json").read_bytes() == (
        FIXTURES / "prepared" / "pipeline.json"
    ).read_bytes()


def test_every_choice_has_its_own_fingerprint():
    choices = {
        "source_units": "words",
        "target_units": "words",
        "segmenter": "none",
        "min_count": 3,
    }
    settings = [DataSettings(train=CLEAN, **{key: value}) for key, value in choices.items()]
    found = {fingerprint(each)["settings"] for each in [*settings, DataSettings(train=CLEAN)]}
    assert len(found) == 5


def test_a_dictionary_is_cleaned_stored_and_watched(prepared, tmp_path):
    path = tmp_path / "my-words.txt"
    for written, word in (("雲原生", "云原生"), ("原生好", "原生好")):
        path.write_text(written, "utf-8")
        data = prepared(["Cloud native is good.\t云原生好。"], dictionary=str(path))
        assert word in data.pipeline.target.words("云原生好。")
    assert not data.pipeline.source.segmenter.dictionary
    assert all(b"my-words" not in file.read_bytes() for file in (tmp_path / "out").iterdir())


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"tgt": "de", "segmenter": "forward"}, "are for Chinese"),
        ({"dictionary": "nowhere.txt"}, "Cannot read nowhere.txt"),
    ],
)
def test_mistakes(prepared, settings, message):
    with pytest.raises(UserError, match=message):
        prepared(["Good.\tGut."], **settings)


def test_characters_get_room_for_as_much_text_as_words(prepared):
    row = "Yesterday something wonderful happened.\t昨天发生了好事。"
    data = prepared([row], source_units="characters", target_units="words", max_length=6)
    assert (data.summary.truncated, len(data.train.source[0])) == (0, 41)
    assert data.pipeline.length_stretch == 1
    longer = "Yesterday something wonderful happened, nevertheless.\t但昨天发生了好事。"
    data = prepared([row, longer], source_units="characters", max_length=4)
    assert data.train.source.lengths.tolist() == [data.pipeline.max_lengths[0]] * 2
    assert data.train.source[1][-1] == EOS


@pytest.mark.parametrize(
    "settings",
    [
        *(
            {"source_units": kind, "target_units": kind}
            for kind in ("unigram", "characters", "hybrid")
        ),
        {"source_units": "words", "target_units": "words", "min_count": 1},
        {"segmenter": "none"},
    ],
)
def test_links_numbers_and_terms_are_taught(prepared, settings):
    rows = (SAMPLE / "train.tsv").read_text("utf-8").splitlines()[::100]
    data = prepared([MARKABLE, *TERMS, *rows], **settings)
    source, target = data.pipeline.source, data.pipeline.target
    found = {
        (
            kind % KINDS,
            source.decode(data.train.source[row][a:b]).strip(),
            target.decode(data.train.target[row][c:d]).strip(),
        )
        for row in range(len(data.train))
        for a, b, c, d, kind in data.train.links[row].tolist()
    }
    url = "https://example.com"
    assert {(VERBATIM, url, url), (COUNT, "25", "25"), (TERM, "giraffe", "长颈鹿")} <= found


def test_a_models_pipeline_gives_its_ids_to_another_corpus(prepared, tmp_path):
    (tmp_path / "words.txt").write_text("云原生", "utf-8")
    rows = ["Cloud native is GOOD.\t云原生很好。", "Tom likes the cloud.\t汤姆喜欢云原生。"]
    lower = CleanSettings(lowercase=True)
    options = {"target_units": "hybrid", "segmenter": "forward", "max_length": 50}
    given = prepared(rows, dictionary=str(tmp_path / "words.txt"), clean=lower, **options).pipeline
    (tmp_path / "words.txt").unlink()

    rows = ["Students STUDY it.\t研究生命的云原生。", "Linux\tLinux"]
    data = prepared(rows, given, clean=CleanSettings(copies=False, script=False))
    assert data.train.source[0].tolist() == [*given.source.encode("students study it."), EOS]
    assert data.train.target[0].tolist() == [*given.target.encode("研究生命的云原生。"), EOS]
    assert len(data.train) == 2  # the filters are the user's
    assert (
        replace(Pipeline.load(tmp_path / "out"), settings=given.settings).digest() == given.digest()
    )
    assert (data.settings.max_length, data.settings.clean.lowercase) == (50, True)


def test_data_is_reused_only_for_the_same_pipeline(small_data):
    settings = DataSettings(train=CLEAN)
    one, other = PreparedData.load(small_data).pipeline, Pipeline.load(FIXTURES / "run")
    other = replace(other, settings=one.settings)
    assert fingerprint(settings, one) == fingerprint(settings, Pipeline.load(small_data))
    assert fingerprint(settings, other) != fingerprint(settings, one) != fingerprint(settings)
    with pytest.raises(UserError, match="translates en to zh"):
        fingerprint(DataSettings(train=CLEAN, src="zh", tgt="en"), one)
