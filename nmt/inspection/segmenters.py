"""One Chinese text as each segmenter cuts it."""

from collections.abc import Iterator
from typing import get_args

from nmt.config.data import SegmenterName
from nmt.errors import UserError
from nmt.text.words import Segmenter


def segmentations(own: Segmenter, cleaned: str) -> Iterator[tuple[str, str]]:
    """Each segmenter's name and words, with the dictionary of `own`, or else how to install it."""
    for method in get_args(SegmenterName):
        name = f"{method} (in use)" if method == own.method else method
        try:
            words = Segmenter(own.language, None, method, own.dictionary)(cleaned)
        except UserError as missing:
            yield name, f"({missing})"
        else:
            yield name, " | ".join(word.strip() for word in words if word.strip())
