"""Ways to cut a run of hanzi into words, by the values of `data.segmenter`."""

from collections.abc import Callable, Mapping
from functools import partial

from nmt.text.chinese import likeliest, matching, tagging

# The user's words, each with its frequency if one was given. A frequency of 0 removes a word.
Dictionary = Mapping[str, int | None]
Cutter = Callable[[str], list[str]]

# These choose among the words of jieba's dictionary and the user's.
BY_DICTIONARY = {
    "jieba": likeliest.cut,
    "forward": matching.forward,
    "backward": matching.backward,
    "bidirectional": matching.bidirectional,
}


def make_cutter(method: str, dictionary: Dictionary) -> Cutter:
    if method in BY_DICTIONARY:
        return partial(BY_DICTIONARY[method], likeliest.tokenizer_with(dictionary))
    return tagging.thulac_cutter() if method == "thulac" else lambda run: [run]
