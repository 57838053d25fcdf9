"""How the training sources are written, so that other input can be shown to the model that way."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import NamedTuple

from nmt.text.alphabets import HANZI

STOPS = ".?!。？！"
OPENING_MARKS = "\"“'‘(¿¡"
WORD = re.compile(rf"[^\W\d_{HANZI}]+")
_FIRST_WORDS = re.compile(rf"([^\W{HANZI}]+)(?: \w+)?")

_FIRST_UNSPACED = "\u2e80"  # where the East Asian scripts begin

_MAX_CASINGS = 2000
_MAX_QUESTION_CUES = 200
_NEARLY_ALWAYS = 0.85
_SEEN_ENOUGH = 3
_ENOUGH_TO_LEARN = 100
_LOOK_ALIKES = ("'’", '"“', '"”')


class Conventions(NamedTuple):
    # `sentence` if sentences have capitals, `lower` if none has, and empty if neither holds.
    case: str = ""
    # `tom: Tom`, and `new york: New York` where the first word alone is usually small.
    casings: Mapping[str, str] = {}
    # Quotation marks that the corpus hardly has, with those that it has instead.
    substitutes: Mapping[str, str] = {}
    # A statement's last mark and a question's, if sentences nearly always have one.
    stops: str = ""
    # `have` asks, but `have a` does not.
    question_cues: Mapping[str, bool] = {}
    # The characters that 99 sentences in 100 stay within.
    long_sentence: int = 200
    has_brackets: bool = True


def learn_conventions(sources: Iterable[str]) -> Conventions:
    texts = [text for text in sources if text]
    if not texts:
        return Conventions()
    case = _case(texts)
    endings = Counter(map(last_mark, texts))
    stops = "。？" if endings["。"] > endings["."] else ".?"
    is_closed = sum(endings[mark] for mark in STOPS) >= _NEARLY_ALWAYS * len(texts)
    return Conventions(
        case=case,
        casings=_casings(texts) if case == "sentence" else {},
        substitutes=_substitutes("".join(texts)) if case else {},
        stops=stops if is_closed else "",
        question_cues=_question_cues(texts) if is_closed else {},
        long_sentence=sorted(map(len, texts))[len(texts) * 99 // 100],
        has_brackets=sum("(" in text or "（" in text for text in texts) >= _ENOUGH_TO_LEARN,
    )


def last_mark(text: str) -> str:
    """The last character before any closing quotation marks and brackets."""
    return text.rstrip("\"”'’)）」")[-1:]


def is_question(text: str, asks: Mapping[str, bool]) -> bool:
    """A guess for a sentence that lacks its last mark."""
    short, long = _cues(text)
    return asks.get(long, asks.get(short, False))


def _cues(text: str) -> tuple[str, str]:
    """The first word and the first two or, in Chinese, the last character and the last two."""
    if text[-1:] < _FIRST_UNSPACED and (first := _FIRST_WORDS.match(text)):
        return first[1].lower(), first[0].lower()
    return text[-1:], text[-2:]


def _question_cues(texts: list[str]) -> dict[str, bool]:
    seen = Counter(_cues(text[:-1]) for text in texts)
    asked = Counter(_cues(text[:-1]) for text in texts if text[-1] in "?？")
    lead: Counter[str] = Counter()  # of questions over statements
    for cues, count in seen.items():
        lead[cues[0]] += 2 * asked[cues] - count
    asks = {short: True for short, count in lead.most_common() if count >= _SEEN_ENOUGH}
    for (short, long), count in seen.most_common():
        usually_asks = asked[short, long] > count / 2
        if count >= _SEEN_ENOUGH and usually_asks != (short in asks):
            asks.setdefault(long, usually_asks)
    return dict(islice(asks.items(), _MAX_QUESTION_CUES))


def _case(texts: list[str]) -> str:
    enough = _NEARLY_ALWAYS * len(texts)
    if sum(text.lstrip(f"{OPENING_MARKS}- ")[:1].isupper() for text in texts) >= enough:
        return "sentence"
    is_lower = sum(text.islower() and text[0] < _FIRST_UNSPACED for text in texts) >= enough
    return "lower" if is_lower else ""


def _casings(texts: list[str]) -> dict[str, str]:
    # A capital shows something about a word only in the middle of a sentence.
    inner = " | ".join(text for text in texts if not text.isupper())
    words = Counter(re.findall(rf"(?<=[\w,] ){WORD.pattern}", inner))
    forms: defaultdict[str, list[str]] = defaultdict(list)
    for word, _ in words.most_common():
        forms[word.lower()].append(word)
    usual = {key: found[0] for key, found in forms.items() if found[0] != key}
    counts = Counter({form: words[form] for form in usual.values()})
    names = Counter(re.findall(r"(?<=[\w,] )(?=([A-Z][a-z]+ [A-Z][a-z]+)\b)", inner))
    for name, count in names.items():
        if count >= _SEEN_ENOUGH and not all(word in usual for word in name.lower().split()):
            counts[name] = count
    return {form.lower(): form for form, _ in counts.most_common(_MAX_CASINGS)}


def _substitutes(corpus: str) -> dict[str, str]:
    counts = {mark: corpus.count(mark) for mark in set("".join(_LOOK_ALIKES))}
    found = {
        curly: straight
        for straight, curly in map(tuple, _LOOK_ALIKES)
        if counts[straight] >= 4 * counts[curly]
    }
    if "’" in found:
        return {**found, "‘": "'", "ʼ": "'", "´": "'"}
    return {**found, "'": "’"} if counts["’"] >= 4 * counts["'"] else found
