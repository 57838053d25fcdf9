"""THULAC: a trained model tags each character with its place in a word."""

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache
from threading import Lock

from nmt.extras import require


@cache
def thulac_cutter() -> Callable[[str], list[str]]:
    thulac = require("thulac", "thulac", "data.segmenter=thulac")
    with redirect_stdout(io.StringIO()):  # it announces its model, where translations go
        model = thulac.thulac(seg_only=True)
    lock = Lock()  # the model keeps the sentence that it is working on

    def cut(run: str) -> list[str]:
        with lock:
            return [word for word, _ in model.cut(run)]

    return cut
