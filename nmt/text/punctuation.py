"""The marks around a part of a document: the model sees a whole sentence, the reader the part."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from nmt.languages import spaces_words
from nmt.text.alphabets import SPACED_LETTER
from nmt.text.conventions import STOPS, Conventions, is_question, last_mark

_PAUSES = ",;:，；：、"
_TO_WIDE = str.maketrans(",;:、()", "，；：，（）")
_ALL_WIDE = _TO_WIDE | str.maketrans(".?!", "。？！", " ")
_SENTENCE_MARK = re.compile(r"(?<!\.)[,;:.?!](?: |$)|[()]")
_TO_NARROW = str.maketrans("，；：、。？！（）“”", ',;:,.?!()""')
_BRACKET = re.compile("[()（）]")
_QUOTE = re.compile('["“”]')
_SPACED_LETTER = re.compile(SPACED_LETTER)


class Frame(NamedTuple):
    """What a part has at its edges that a whole sentence would not have."""

    opening: str  # a bracket, or a quotation mark that a later sentence closes
    core: str
    pause: str  # such as a comma
    closing: str
    leaves_quote_open: bool


def frame_of(text: str) -> Frame:
    opening, closing, leaves_quote_open = "", "", False
    if text[0] in "(（" and not _BRACKET.search(text, 1, len(text) - 1):
        opening, text = "(", text[1:]
    if text.endswith((")", "）")) and not _BRACKET.search(text, 0, len(text) - 1):
        closing, text = ")", text[:-1]
    quotes = _QUOTE.findall(text)
    if len(quotes) % 2:
        if text[0] in '"“':
            opening, text = f"{opening}“", text[1:]
        elif text[-1] in '"”':
            closing, text = f"”{closing}", text[:-1]
        else:
            leaves_quote_open = quotes[-1] == "“" or text[text.rindex(quotes[-1]) - 1] == " "
    pause = text[-1:] if text[-1:] in _PAUSES else ""
    return Frame(opening, text.removesuffix(pause), pause, closing, leaves_quote_open)


def missing_stop(text: str, conventions: Conventions) -> str:
    """A model that only saw whole sentences rambles on, or stops early, without the last mark."""
    if not conventions.stops or _has_stop(text):
        return ""
    return conventions.stops[is_question(text, conventions.question_cues)]


def _has_stop(text: str) -> bool:
    return last_mark(text) in f"{STOPS}…"


def framed(output: str, frame: Frame, conventions: Conventions, language: str) -> tuple[str, str]:
    """What goes before the model's sentence, and its last stretch ending as the source does."""
    if frame.leaves_quote_open:
        output = output.replace("「", "“").rstrip('"”」')
    if frame.pause:
        output = output.rstrip(STOPS + _PAUSES)
    elif conventions.stops and not _has_stop(frame.core) and not output.endswith(".."):
        output = output.removesuffix("。").removesuffix(".")
    width = _TO_NARROW if spaces_words(language) else _TO_WIDE
    return frame.opening.translate(width), output + (frame.pause + frame.closing).translate(width)


def in_width_of(language: str, marks: str) -> str:
    return marks.translate(_TO_NARROW) if spaces_words(language) else marks


def as_chinese_marks(marks: str) -> str:
    """What stands between spans, as Chinese writes it."""
    return _SENTENCE_MARK.sub(lambda found: found[0].translate(_ALL_WIDE), marks).strip(" ")


def join_around_spans(texts: list[str], fillings: Iterable[str], language: str) -> str:
    """The model's stretches of text, with a filling between each two. A slot has no spaces."""
    is_spaced = spaces_words(language)
    parts = [texts[0]]
    last, quotes, was_address = texts[0][-1:], texts[0].count('"'), False
    for filling, text in zip(fillings, texts[1:], strict=True):
        is_address = _is_address(filling)
        if is_spaced:
            opens = last in "([{“‘„¿¡$€£¥#/-— " or (last == '"' and quotes % 2 == 1)
            before = not opens
            after = text[:1].isalnum()
        else:
            before = _runs_together(last, filling) or (
                (is_address or was_address) and last.isalnum()
            )
            after = _runs_together(filling[-1:], text) or (is_address and text[:1].isalnum())
        parts += " " * before, filling, " " * after, text
        last, quotes = (filling + text)[-1:], quotes + text.count('"')
        was_address = is_address and not text
    return "".join(parts)


def _is_address(filling: str) -> bool:
    """Chinese that touches a link or a handle would be taken for part of it."""
    return "://" in filling or "@" in filling or filling.startswith(("www.", "#"))


def _runs_together(last: str, text: str) -> bool:
    return bool(_SPACED_LETTER.match(last) and _SPACED_LETTER.match(text))
