"""spaCy's answer for plain English words, without the second that importing spaCy takes.

Whatever is not plain is left to spaCy. The tests hold the two to the same result.
"""

import re
from collections.abc import Iterable

Exceptions = dict[str, list[str]]

_PLAIN = re.compile(
    r"""(?P<opening>["“'‘(]?\$?)
        (?P<body>[A-Za-z]+(?:['’][a-z]+|(?:\.[A-Z])+(?=\.)|-?[0-9]+|(?:-[A-Za-z]+)*)
                |[0-9]+(?:st|nd|rd|th|s|(?:-[A-Za-z]+)+|(?:[.,:][0-9]+)*))
        (?P<inner>(?<=[0-9])%|[)'’"”]|)
        (?P<closing>\.\.\.|\.?,?|[?!]{1,2}|[;:])
        (?P<outer>["”'’)]?)""",
    re.VERBOSE,
)
_DASHES_OR_DOTS = re.compile(r"--|-|—|\.\.\.")
_HYPHEN = re.compile("(-)(?=[A-Za-z])")


def read_exceptions(splits: Iterable[str]) -> Exceptions:
    """`do n't` becomes the entry `don't: [do, n't]`."""
    return {split.replace(" ", ""): split.split(" ") for split in splits}


def split_plain(chunk: str, exceptions: Exceptions) -> list[str] | None:
    """The words of a chunk without spaces, or None if only spaCy can tell."""
    if chunk in exceptions:
        return exceptions[chunk]
    if len(chunk) == 1 or (chunk.isascii() and chunk.isalpha()) or _DASHES_OR_DOTS.fullmatch(chunk):
        return [chunk]
    plain = _PLAIN.fullmatch(chunk)
    if not plain:
        return None
    opening, body, inner, closing, outer = plain.groups()
    marks = [mark for mark in (inner, *([closing] if closing == "..." else closing), outer) if mark]
    if marks[:1] == ["."] and _keeps_its_stop(body, exceptions):
        body += marks.pop(0)
    words = _split_body(body, exceptions)
    if words is None:
        return None
    words = [*opening, *words, *marks]
    return None if _hides_an_exception(words, body, exceptions) else words


def _keeps_its_stop(body: str, exceptions: Exceptions) -> bool:
    """`Mr.` and `U.S.` do, and `DNA.` does not."""
    return body + "." in exceptions or (body[-1].isupper() and not body[-2:-1].isupper())


def _split_body(body: str, exceptions: Exceptions) -> list[str] | None:
    if body in exceptions:
        return exceptions[body]
    if body.endswith(("'s", "’s")):
        return None if body[:-2] in exceptions else [body[:-2], body[-2:]]
    if "'" in body or "’" in body or ("." in body and body[0].isalpha() and not body.isupper()):
        return None
    parts = _HYPHEN.split(body)
    return None if any(len(exceptions.get(part, ())) > 1 for part in parts) else parts


def _hides_an_exception(words: list[str], body: str, exceptions: Exceptions) -> bool:
    """Whether spaCy would join neighbours again, as in the `(o:` of an emoticon or in `'em`."""
    stretches = (
        "".join(words[start:end])
        for start in range(len(words))
        for end in range(start + 2, min(start + 4, len(words)) + 1)
    )
    return any(stretch != body and stretch in exceptions for stretch in stretches)
