import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nmt.errors import UserError
from nmt.vectors.files import is_vector_file, read_vectors, write_vectors
from nmt.vectors.space import Vectors

WORDS = ["the", "狗", "Paris", "2"]
MATRIX = np.float32([[0.5, -1, 2], [0, 0.25, 1e-05], [3, 4, -5], [1, 1, 0]])
GLOVE = "the 0.5 -1 2\n狗 0 .25 1e-05\nParis 3 4 -5\n2 1 1 0\n"


def binary(words=WORDS, matrix=MATRIX, end=b"\n"):
    rows = (w.encode() + b" " + row.tobytes() + end for w, row in zip(words, matrix, strict=True))
    return b"%d %d\n" % matrix.shape + b"".join(rows)


def saved(tmp_path, content):
    path = tmp_path / "vectors"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


FORMS = {
    "glove": GLOVE,
    "word2vec": "4 3\n" + GLOVE.replace("\n", " \n"),
    "windows": "\ufeff4 3\r\n" + GLOVE.replace("\n", "\r\n") + "\r\n",
    "tabs": GLOVE.replace(" ", "\t"),
    "aligned": "\n" + GLOVE.replace(" ", "   ").replace("\n", "\n "),
    "repeated": GLOVE + "the 9 9 9",
    "gbk": GLOVE.encode("gbk"),
    "utf-16": ("4 3\n" + GLOVE).encode("utf-16"),
    "gzip": gzip.compress(GLOVE.encode()),
    "binary": binary(),
    "binary without line ends": binary(end=b""),
    "binary gzip": gzip.compress(binary()),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_vectors(tmp_path, form):
    path = saved(tmp_path, FORMS[form])
    vectors = read_vectors(path)
    assert vectors.words == WORDS
    assert np.array_equal(vectors.matrix, MATRIX)
    assert is_vector_file(path)


@pytest.mark.parametrize("content", [GLOVE, binary()], ids=["text", "binary"])
def test_only_the_first_and_the_wanted_words_are_kept(tmp_path, content):
    path = saved(tmp_path, content)
    assert read_vectors(path, ["paris", "absent"], first=1).words == ["the", "Paris"]
    assert read_vectors(path, ["absent"], first=0).words == []


def test_binary_entries_may_straddle_blocks(tmp_path):
    matrix = np.random.default_rng(0).standard_normal((2000, 300), np.float32)
    words = [f"词{number}" for number in range(2000)]
    vectors = read_vectors(saved(tmp_path, binary(words, matrix)))
    assert vectors.words == words
    assert np.array_equal(vectors.matrix, matrix)


def test_words_may_hold_spaces(tmp_path):
    vectors = read_vectors(saved(tmp_path, "a 1 2\n. . . 3 4\n\u3000 5 6\n"))
    assert vectors.words == ["a", ". . .", "\u3000"]
    assert vectors.matrix.tolist() == [[1, 2], [3, 4], [5, 6]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "does not start with a word vector"),
        ("Hello there.\t你好。\n", "does not start with a word vector"),
        ("4 3\n", "holds no vectors"),
        ("a 1 2\nb 1\n", "line 2: not a word and 2 numbers"),
        ("a 1 2\nb 1 2 3\n", "line 2: not a word and 2 numbers"),
        ("2 2\na 0,5 1,5\n", "line 2"),
        ("a 1 2\nb nan 2\n", "'b' is not finite"),
        ("a 1 2\nb 1e99 2\n", "'b' is not finite"),
        ("1 999999999\n", "The limits are"),
        (binary()[:-6], "cut short at word 4 of 4"),
        ((793712314).to_bytes(4, "little") + b"\0", "fastText model"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        read_vectors(saved(tmp_path, content))


def test_a_shortened_file_is_read_with_a_warning(tmp_path, caplog):
    assert read_vectors(saved(tmp_path, "9 3\n" + GLOVE)).words == WORDS
    assert "announces 9 words but holds 4" in caplog.text


@pytest.mark.parametrize("content", ["", "big large huge\n", "Aa01A01= 人 士\n", "one 1\ntwo 2\n"])
def test_a_synonym_list_is_no_vector_file(tmp_path, content):
    assert not is_vector_file(saved(tmp_path, content))


def test_gensim_and_we_read_each_other(tmp_path):
    from gensim.models import KeyedVectors

    write_vectors(tmp_path / "ours.vec", Vectors(WORDS, MATRIX))
    theirs = KeyedVectors.load_word2vec_format(tmp_path / "ours.vec")
    theirs.save_word2vec_format(tmp_path / "theirs.bin", binary=True)
    vectors = read_vectors(tmp_path / "theirs.bin")
    assert vectors.words == WORDS
    assert np.array_equal(vectors.matrix, MATRIX)


def test_a_fasttext_model_gives_its_words_with_their_ngrams(tmp_path):
    from gensim.models.fasttext import FastText, save_facebook_model

    model = FastText([WORDS], vector_size=4, min_count=1, bucket=20, epochs=1, workers=1)
    save_facebook_model(model, str(tmp_path / "model.bin"))
    vectors = read_vectors(tmp_path / "model.bin", ["Paris"], first=0)
    assert np.allclose(vectors.matrix, model.wv[["Paris"]])
    assert is_vector_file(tmp_path / "model.bin")


WORD = st.text(st.characters(exclude_categories=["Z", "C"]), min_size=1, max_size=5)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.lists(WORD, min_size=1, max_size=5, unique=True), st.integers(32, 40), st.integers(0, 9))
def test_any_words_come_back_from_both_formats(tmp_path_factory, words, width, seed):
    folder = tmp_path_factory.getbasetemp()
    matrix = np.random.default_rng(seed).standard_normal((len(words), width), np.float32)
    write_vectors(folder / "text.vec", Vectors(words, matrix))
    for path in (folder / "text.vec", saved(folder, binary(words, matrix))):
        vectors = read_vectors(path)
        assert vectors.words == words
        assert np.allclose(vectors.matrix, matrix, rtol=1e-5)
