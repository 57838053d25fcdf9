import shutil
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file

from nmt import Translator
from nmt.checkpoint.model_folder import load_model
from nmt.cli import run
from nmt.corpus.prepared import PreparedData
from nmt.errors import UserError
from nmt.tokens import EOS, SPECIAL_COUNT
from nmt.vectors import fitting
from nmt.vectors.files import write_vectors
from nmt.vectors.hub import is_model, model_vectors
from nmt.vectors.space import Vectors, unit_rows
from nmt.vectors.start import raw_rows, starting_table, unit_texts
from tests.runs import train


def side_of(language, *units):
    texts = [""] * SPECIAL_COUNT + list(units)
    return SimpleNamespace(
        language=language,
        prefix=" " if language == "en" else "",
        vocab_size=len(texts),
        subwords=SimpleNamespace(decode=lambda ids: texts[ids[0]]),
    )


@pytest.fixture(params=["file", "model"])
def one_hot(request, tmp_path, make_hub_folder):
    """Makes an origin in which each word has an axis of its own."""

    def make(*words):
        if request.param == "model":
            return str(make_hub_folder(words, np.eye(len(words))))
        write_vectors(tmp_path / "a.vec", Vectors(list(words), np.eye(len(words))))
        return str(tmp_path / "a.vec")

    return make


def test_a_fragment_gets_the_words_that_it_spells(one_hot):
    side = side_of("en", " of", "ten", " kit", ".", " Ten", " zebra")
    of, ten, kit, stop = range(SPECIAL_COUNT, SPECIAL_COUNT + 4)
    sentences = [[of, ten, stop, EOS]] * 4 + [[kit, ten, kit, ten, EOS], [kit, ten]]
    rows = raw_rows(one_hot("often", "kitten", "ten", "."), side, sentences)
    assert not rows[:SPECIAL_COUNT].any()
    expected = [[1, 0, 0, 0], [0.8, 0.6, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1], [0, 0, 1, 0], [0] * 4]
    assert np.allclose(rows[SPECIAL_COUNT:], expected, atol=0.01)


def test_a_chinese_word_is_made_from_its_characters(one_hot):
    rows = raw_rows(one_hot("蜜", "蜂"), side_of("zh", "蜜蜂", "蜂王", "猫"))[SPECIAL_COUNT:]
    assert np.allclose(rows, [[0.5**0.5, 0.5**0.5], [0, 1], [0, 0]])


def test_variants_of_a_word_are_close_but_not_equal(one_hot):
    side = side_of("en", " cat", " Cat", "cat", " dog", " pig", " hen")
    table, found = starting_table(one_hot("cat", "dog", "pig", "hen"), side, 128)
    assert found.tolist() == [False] * SPECIAL_COUNT + [True] * 6
    cosines = unit_rows(table[found]) @ unit_rows(table[found])[0]
    assert all(cosines[1:3] > 0.6) and all(cosines[1:3] < 0.97) and all(cosines[3:] < 0.2)


def test_vectors_of_another_language_are_refused_or_doubted(one_hot, caplog):
    side = side_of("zh", ".", "a", *"猫狗猪鸡鸭")
    with pytest.raises(UserError, match="none of the corpus's zh words"):
        starting_table(one_hot(".", "a", "cat"), side, 8)
    starting_table(one_hot(".", "猫"), side, 8)
    assert "Is it for this language?" in caplog.text


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(1, 12), st.integers(2, 12), st.integers(2, 12), st.booleans())
def test_any_rows_fit_any_width(count, their_width, width, all_equal):
    rows = np.random.default_rng(0).standard_normal((count, their_width), np.float32)
    rows = rows[[0] * count] if all_equal else rows
    table = fitting.fit_to_width(rows, ["a"] * count, width, seed=1)
    assert table.shape == (count, width) and table.dtype == np.float32
    assert np.allclose(np.linalg.norm(table, axis=1), fitting.ROW_LENGTH)
    assert len(np.unique(table, axis=0)) == count
    assert np.array_equal(table, fitting.fit_to_width(rows, ["a"] * count, width, seed=1))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_a_model_gives_the_mean_of_a_words_known_tokens(make_hub_folder, dtype):
    folder = make_hub_folder(["walk", "##ing"], np.eye(2), "wte.weight")
    weights = folder / "model.safetensors"
    save_file({name: tensor.to(dtype) for name, tensor in load_file(weights).items()}, weights)
    vectors = model_vectors(str(folder), [" Walking", "walk?", "run"])
    assert vectors.tolist() == [[0.5, 0.5], [1, 0], [0, 0]]


@pytest.mark.parametrize("name", ["tokenizer.json", "model.safetensors"])
def test_a_broken_model_folder_is_refused(make_hub_folder, name):
    folder = make_hub_folder(["a", "b"], np.eye(2))
    (folder / name).write_bytes((folder / name).read_bytes()[:-9])
    with pytest.raises(UserError, match=f"{name} is damaged"):
        model_vectors(str(folder), ["a"])
    (folder / name).unlink()
    with pytest.raises(UserError, match=f"has no {name}"):
        model_vectors(str(folder), ["a"])


def test_a_name_is_fetched_from_the_hub(make_hub_folder, monkeypatch):
    folder = make_hub_folder(["a", "b"], np.eye(2))

    def download(name, file):
        if name != "owner/model":
            raise OSError
        return str(folder / file)

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    assert model_vectors("owner/model", ["b"]).tolist() == [[0, 1]]
    with pytest.raises(UserError, match="owner/typo is not a file or folder"):
        model_vectors("owner/typo", ["b"])


def test_a_mistyped_path_is_no_hub_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    assert all(map(is_model, ["mine", "bert-base-chinese", "Qwen/Qwen2.5-0.5B"]))
    assert not any(map(is_model, ["glove.txt", "a/en.vec", "mine/bert", "./bert", "/bert", "词"]))


def _origin(kind, language, side, small_data, folder, make_hub_folder):
    path = folder / f"{language}.vectors"
    words = sorted({text.strip().lower() for text in unit_texts(side) if text.strip().isalpha()})
    matrix = np.random.default_rng(0).standard_normal((len(words), 8), np.float32)
    rows = list(zip(words, matrix, strict=True))
    if kind == "hugging face":
        return shutil.move(make_hub_folder(words, matrix), path)
    if kind == "glove":
        path.write_text("".join(f"{w} {' '.join(map(str, row))}\n" for w, row in rows), "utf-8")
    elif kind == "word2vec binary":
        entries = (f"{word} ".encode() + row.tobytes() for word, row in rows)
        path.write_bytes(b"%d %d\n" % matrix.shape + b"".join(entries))
    elif kind == "fasttext binary":
        from gensim.models.fasttext import FastText, save_facebook_model

        model = FastText([words], vector_size=8, min_count=1, bucket=50, epochs=1, workers=1)
        save_facebook_model(model, str(path))
    else:
        flags = [f"--lang={language}", f"--method={kind}", "--size=8", "--epochs=1"]
        assert run(["vectors", "--data", str(small_data), "--out", str(path), *flags]) == 0
    return path


@pytest.mark.parametrize(
    ("source", "target", "freeze"),
    [
        ("skipgram", "cbow", True),
        ("svd", "fasttext", True),
        ("glove", "word2vec binary", True),
        ("fasttext binary", "hugging face", True),
        ("hugging face", "glove", False),
    ],
)
def test_each_origin_trains_moves_and_translates(
    small_data, tmp_path, make_hub_folder, source, target, freeze
):
    data, folder = PreparedData.load(small_data), tmp_path / "origins"
    folder.mkdir()
    flags, starts = ["--steps=3", f"--set=vectors.freeze={freeze}"], []
    for name, kind in (("source", source), ("target", target)):
        side = getattr(data.pipeline, name)
        origin = _origin(kind, side.language, side, small_data, folder, make_hub_folder)
        flags.append(f"--set=vectors.{name}={origin}")
        starts.append(starting_table(str(origin), side, 48, getattr(data.train, name)))
    assert train(small_data, tmp_path / "run", *flags) == 0
    shutil.rmtree(folder)
    moved = (tmp_path / "run").rename(tmp_path / "moved")

    assert Translator.load(moved).translate(["I like tea."], beam=1)[0].text
    model, _ = load_model(moved)
    for half, (table, found) in zip((model.encoder, model.decoder), starts, strict=True):
        change = np.abs(half.embedding.weight.detach().float().numpy() - table)[found].max()
        assert change < 5e-4 if freeze else 5e-4 < change < 0.1
    assert not any(str(folder).encode() in file.read_bytes() for file in moved.glob("*.*"))
