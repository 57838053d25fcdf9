"""Where a line's sentences end, and where an over-long sentence is best divided."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from math import ceil

from nmt.text.spans import Span
from nmt.tokens import SLOTS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The stop after these never ends a sentence.
_TITLES = _words(
    "mr mrs ms messrs dr prof rev hon gen col lt sgt capt gov sen pres mt vs cf viz e.g i.e "
    "approx hr fr bzw ca vgl ggf sog z.b d.h mme mlle sra"
)
# Before a number these are abbreviations. Many are also words: `She said no. Nobody moved.`
_BEFORE_NUMBERS = _words(
    "no nos nr fig figs eq eqs tab ref refs vol vols ch chap sec art para p pp ver tel ext est "
    "jan feb mar apr jun jul aug sep sept oct nov dec abb rs"
)
# These, initials and `U.S.` end a sentence only if what follows is typical of a start.
_ABBREVIATIONS = _words(
    "etc al inc ltd co corp bros jr sr st ave rd blvd dept univ ft lb lbs oz min hrs esp incl usw"
)
OPENERS = _words(
    "the a an he she it we they you this that these those there here his her its our their my your "
    "but and so then now however yes no what when where why who how which if in on at as after "
    "please do does did is are was were can could let because although some many all for"
)

_CLOSERS = "\"”’')\\]）」』"
_END = re.compile(
    rf"(?P<wide>[。！？｡][。！？!?]*+[{_CLOSERS}]*+)(?![，、；,]) ?"
    rf"|(?<![.?!…])(?P<marks>[.?!…؟।]++)(?P<closers>[{_CLOSERS}»«]*+) (?![,;.?!])"
)
_LAST_WORD = re.compile(r"(?:\w[\w.'’]*)?\Z")
_NEXT_WORD = re.compile(r"(?P<opening>[\"“'‘(\[¿¡„]*+)(?P<word>\w*+)(?P<stop>\.?)")
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.)*[^\W\d]")
_LONGEST_ABBREVIATION = 12
_BRACKETED = re.compile(r"《[^《》]{1,40}》|\([^()]{1,60}\)|（[^（）]{1,30}）")

# A match ends where the next part would begin. The best boundaries come first.
_CONJUNCTIONS = "and|but|or|so|because|although|though|while|whereas|which|when|where|unless|if"
_BOUNDARY = re.compile(
    rf"([.?!;][\"”]? |[。！？；]”?|, (?=(?:{_CONJUNCTIONS}) )|: |：(?!“))"
    r"|(,[\"”]? |，”?| (?:--?|[–—]) |—+)"
    rf"|( (?=(?:{_CONJUNCTIONS}|that|who) )|、|(?=但是|因为|所以|而且|并且|然后|如果))"
    r"|( (?=(?:in|on|at|with|for|from|by|to|as|after|before) ))"
    r"|( )",
    re.IGNORECASE,
)
# What each kind of boundary is worth, against a cut that is a whole part's length off centre.
_BOUNDARY_WORTH = (2.0, 1.5, 0.8, 0.4, 0.0)


def sentence_starts(text: str, has_dotted_ordinals: bool = False) -> list[int]:
    """Where each sentence but the first begins. German writes `3. Mai` for the third of May."""
    if not _END.search(text):
        return []
    bracketed = {at for match in _BRACKETED.finditer(text) for at in range(*match.span())}
    starts = [0]
    for end in _END.finditer(text):
        is_inside = end.end() in bracketed and end.start() in bracketed and text[end.end()] != "("
        if end.end() < len(text) and not is_inside and _ends(end, starts[-1], has_dotted_ordinals):
            starts.append(end.end())
    return starts[1:]


def _ends(end: re.Match[str], start: int, has_dotted_ordinals: bool) -> bool:
    text = end.string
    if end["wide"]:
        # `“你好吗？”他问。` is one sentence.
        is_quoted_call = end["wide"][0] != "。" and end["wide"][-1] in _CLOSERS
        return not is_quoted_call or text[end.end()] in '“「"'
    following = _NEXT_WORD.match(text, end.end())
    before = _LAST_WORD.search(text, max(start, end.start() - _LONGEST_ABBREVIATION), end.start())
    assert following and before
    word, last = following["word"], before[0].lower()
    if word.islower() and word[0].isalpha() and not text[start].islower():
        return False
    is_opener = word.lower() in OPENERS and not following["stop"]
    if end["marks"] != ".":
        is_doubtful = end["closers"] or end["marks"][-1] in ".…"
        return not is_doubtful or bool(following["opening"]) or (is_opener and word[0].isupper())
    if end["closers"] or before[0] == "I":
        return not (following["stop"] and len(word) == 1)
    is_numbered = any(map(str.isdigit, word[:3])) or before[0] in ("Fig", "Figs", "Eq", "Vol")
    if last in _TITLES or (last in _BEFORE_NUMBERS and is_numbered):
        return False
    if last.isdigit():
        return not (has_dotted_ordinals and len(last) <= 2)
    if last in _ABBREVIATIONS or _DOTTED.fullmatch(last):
        return (is_opener or word == "I") and word[0].isupper()
    return True


def divide(text: str, spans: Sequence[Span], limit: int) -> Iterator[int]:
    """Where to cut, so that no part has more than `limit` characters, or more spans than slots.

    The characters of a verbatim span do not count, and no span is cut.
    """
    starts = [span.start for span in spans]
    start = 0
    while (end := _reach(start, limit, spans, bisect_left(starts, start))) < len(text):
        room, rest = end - start, len(text) - start
        centre = start + rest / ceil(rest / room)
        worths = {}
        for boundary in _BOUNDARY.finditer(text, start + room // 5, end + 12):
            cut = boundary.end()
            inside = bisect_left(starts, cut) - 1
            if start < cut <= end and (inside < 0 or spans[inside].end <= cut):
                kind = _BOUNDARY_WORTH[(boundary.lastindex or 0) - 1]
                worths[cut] = kind - 2 * abs(cut - centre) / room
        start = max(worths, key=worths.__getitem__, default=end)
        if start < len(text):
            yield start


def _reach(start: int, limit: int, spans: Sequence[Span], first: int) -> int:
    """How far a part that begins at `start`, before the span numbered `first`, may run."""
    end = start + limit
    for count, span in enumerate(spans[first : first + len(SLOTS) + 1]):
        if span.start >= end:
            break
        if count == len(SLOTS):
            return span.start
        end = end + span.end - span.start if span.kind == "verbatim" else max(end, span.end)
    return end
