"""spaCy's answer for plain English words, without the second that importing spaCy takes.

Whatever is not plain is left to spaCy. The tests hold the two to the same result.
"""

import re
from collections.abc import Iterable

Exceptions = dict[str, list[str]]

_PLAIN = re.compile(
    r"""(?P<opening>["“(]?)
        (?P<body>[A-Za-z]+(?:['’][a-z]+|(?:-[A-Za-z]+)*)|[0-9]+(?:[.,:][0-9]+)*)
        (?P<closing>\.\.\.|\.?,?|[?!;:])
        (?P<quote>["”]?)""",
    re.VERBOSE,
)
_HYPHEN = re.compile("(-)")


def read_exceptions(splits: Iterable[str]) -> Exceptions:
    """`do n't` becomes the entry `don't: [do, n't]`."""
    return {split.replace(" ", ""): split.split(" ") for split in splits}


def split_plain(chunk: str, exceptions: Exceptions) -> list[str] | None:
    """The words of a chunk without spaces, or None if only spaCy can tell."""
    if chunk in exceptions:
        return exceptions[chunk]
    if chunk.isascii() and chunk.isalpha():
        return [chunk]
    plain = _PLAIN.fullmatch(chunk)
    if not plain:
        return None
    opening, body, closing, quote = plain.groups()
    marks = [closing] if closing == "..." else list(closing)
    if closing in (".", ".,"):
        if body + "." in exceptions:
            body += marks.pop(0)
        elif body[-1].isupper():
            return None
    # An emoticon could be hiding at either end, as in `(o:`.
    if opening == "(" and len(body) == 1:
        return None
    words = _split_body(body, exceptions)
    return words and [word for word in (opening, *words, *marks, quote) if word]


def _split_body(body: str, exceptions: Exceptions) -> list[str] | None:
    if body in exceptions:
        return exceptions[body]
    if body.endswith(("'s", "’s")):
        return None if body[:-2] in exceptions else [body[:-2], body[-2:]]
    if "'" in body or "’" in body:
        return None
    parts = _HYPHEN.split(body)
    if len(parts) > 1 and any(part in exceptions or part + "." in exceptions for part in parts):
        return None
    return parts
