from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from nmt.vectors.map import common_words, map_svg
from nmt.vectors.space import Vectors, principal_components

ROYALS = Vectors(
    ["man", "woman", "king", "queen", "apple"],
    np.float32([[1, 1, 0], [1, -1, 0], [1, 1, 3], [1, -1, 3], [-1, 0, 0]]),
)


def labels(svg):
    return list(ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text"))


def test_neighbours_come_by_cosine_and_without_the_word():
    king, unknown = ROYALS.nearest(["King", "pear"], 99)
    assert [word for word, _ in king] == ["queen", "man", "woman", "apple"]
    assert king[0][1] == pytest.approx(9 / 11)
    assert unknown == []


def test_analogy():
    assert [word for word, _ in ROYALS.analogy("man", "king", "woman", 1)] == ["queen"]
    assert ROYALS.analogy("man", "king", "pear", 1) == []


def test_principal_components_agree_with_the_svd():
    matrix = np.random.default_rng(0).standard_normal((30, 6)) + 5
    left, values, _ = np.linalg.svd(matrix - matrix.mean(axis=0), full_matrices=False)
    assert np.allclose(abs(principal_components(matrix, 3)), abs(left * values)[:, :3])
    assert principal_components(matrix[:3], 6).shape == (3, 2)


def test_a_map_shows_any_word_as_text():
    words = ["<script>x</script>", "a&b", "猫", "\x1b[0m", "w" * 99]
    vectors = Vectors(words, ROYALS.matrix)
    shown = [label.text for label in labels(map_svg(vectors, [words[:3], words[2:]]))]
    assert shown == [*words[:3], "\ufffd[0m", "w" * 23 + "…"]


def test_labels_of_one_point_do_not_overlap():
    vectors = Vectors([".", *"一二三四五六七八九十"], np.ones((11, 3), np.float32))
    drawn = labels(map_svg(vectors, [common_words(vectors)]))
    places = [np.float32([label.get("x"), label.get("y")]) for label in drawn]
    assert len(places) == 10
    assert all(abs(one - other).max() >= 14 for one, other in combinations(places, 2))
