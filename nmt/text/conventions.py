"""How the training sources are written, so that other input can be shown to the model that way."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from nmt.text.alphabets import HANZI

WORD = re.compile(rf"[^\W\d_{HANZI}]+")
_FIRST_WORD = re.compile(rf"[^\W{HANZI}]+")

_MAX_CASINGS = 2000
_MAX_QUESTION_CUES = 100
_NEARLY_ALWAYS = 0.85
_SEEN_ENOUGH = 3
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
    question_cues: Sequence[str] = ()
    # The characters that 99 sentences in 100 stay within.
    long_sentence: int = 200


def learn_conventions(sources: Iterable[str]) -> Conventions:
    texts = [text for text in sources if text]
    if not texts:
        return Conventions()
    case = _case(texts)
    endings = Counter(text.rstrip("\"”'’)）」")[-1:] for text in texts)
    stops = "。？" if endings["。"] > endings["."] else ".?"
    is_closed = sum(endings[mark] for mark in ".?!。？！") >= _NEARLY_ALWAYS * len(texts)
    return Conventions(
        case=case,
        casings=_casings(texts) if case == "sentence" else {},
        substitutes=_substitutes("".join(texts)) if case else {},
        stops=stops if is_closed else "",
        question_cues=_question_cues(texts) if is_closed else (),
        long_sentence=sorted(map(len, texts))[len(texts) * 99 // 100],
    )


def cues(text: str) -> set[str]:
    """What may show that a sentence asks: its first word or, in Chinese, its last one or two."""
    if text[-1:].isascii() and (first := _FIRST_WORD.match(text)):
        return {first[0].lower()}
    return {text[-1:], text[-2:]}


def _question_cues(texts: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    asked: Counter[str] = Counter()
    for text in texts:
        found = sorted(cues(text[:-1]))
        seen.update(found)
        if text[-1] in "?？":
            asked.update(found)
    asking = [cue for cue, n in asked.most_common() if n >= _SEEN_ENOUGH and n > seen[cue] / 2]
    return asking[:_MAX_QUESTION_CUES]


def _case(texts: list[str]) -> str:
    enough = _NEARLY_ALWAYS * len(texts)
    if sum(text.lstrip("\"“'‘(¿¡- ")[:1].isupper() for text in texts) >= enough:
        return "sentence"
    is_lower = sum(text.islower() and text[0] < "\u2e80" for text in texts) >= enough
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
