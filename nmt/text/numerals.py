"""The value of a number that is spelled in English words or in hanzi."""

import re
from decimal import Decimal

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
ENGLISH_ORDINALS = {word: value for value, word in enumerate(_SMALL_ORDINALS.split(), 1)}
ENGLISH_NUMBERS = {
    **{word: value for value, word in enumerate(_SMALL.split())},
    **{word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)},
    **ENGLISH_ORDINALS,
}
ENGLISH_SCALES = {
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
}

HANZI_DIGITS = {
    **{digit: value for value, digit in enumerate("零一二三四五六七八九")},
    **{"〇": 0, "两": 2, "兩": 2},
}
HANZI_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_HANZI_TOKEN = re.compile(r"[0-9.]+|.")


def read_english(text: str) -> Decimal | None:
    """None unless the words make one number: `seven thirty` and `two three` do not."""
    words = [word for word in re.split("[ -]", text.lower()) if word != "and"]
    if words[:2] == ["half", "a"]:
        return _positional([Decimal("0.5"), *_english_tokens(words[2:])])
    if words[0] == "a":
        words[0] = "one"
    if "half" in words or "point" in words:
        return _read_english_fraction(words)
    tokens = _english_tokens(words)
    if len(tokens) == 2 and tokens[0] in (17, 18, 19, 20) and isinstance(tokens[1], Decimal):
        return tokens[0] * 100 + tokens[1] if tokens[1] >= 10 else None  # nineteen eighty-four
    return _positional(tokens)


def _read_english_fraction(words: list[str]) -> Decimal | None:
    """`two and a half million`, `three point one four`."""
    at = words.index("point") if "point" in words else words.index("half") - 1
    whole, rest = _positional(_english_tokens(words[:at])), words[at + 1 :]
    digits = [word for word in rest if word not in ENGLISH_SCALES]
    if digits == ["half"]:
        digits = ["five"]
    if whole is None or not digits or any(ENGLISH_NUMBERS.get(word, 10) > 9 for word in digits):
        return None
    fraction = Decimal("0." + "".join(str(ENGLISH_NUMBERS[word]) for word in digits))
    return _positional([whole + fraction, *_english_tokens(rest[len(digits) :])])


def _english_tokens(words: list[str]) -> list[Decimal | int]:
    tokens: list[Decimal | int] = []
    for before, word in zip(["", *words], words, strict=False):
        if word in ENGLISH_SCALES:
            tokens.append(ENGLISH_SCALES[word])
        elif word not in ENGLISH_NUMBERS:
            return []
        elif before.endswith("ty") and 0 < ENGLISH_NUMBERS[word] < 10:
            tokens[-1] += ENGLISH_NUMBERS[word]
        else:
            tokens.append(Decimal(ENGLISH_NUMBERS[word]))
    return tokens


def read_hanzi(text: str) -> Decimal | None:
    """Also with digits, as in `1亿2000万`. None for `三四百` (three or four hundred) or `千万`."""
    whole, _, rest = text.replace("點", "点").partition("点")
    if rest:
        digits = rest.rstrip("".join(HANZI_SCALES))
        value = read_hanzi(whole)
        if value is None or not digits or not set(digits) <= HANZI_DIGITS.keys():
            return None
        value += Decimal("0." + "".join(str(HANZI_DIGITS[digit]) for digit in digits))
        return _positional([value, *(HANZI_SCALES[scale] for scale in rest[len(digits) :])])
    if len(text) == 4 and text[:2] in ("一七", "一八", "一九", "二〇", "二零"):
        places = [str(HANZI_DIGITS.get(digit, "")) for digit in text]
        return Decimal("".join(places)) if all(places) else None
    parts = _HANZI_TOKEN.findall(re.sub("(?<![^百千万萬亿億零])十", "一十", text))
    tokens: list[Decimal | int] = [
        HANZI_SCALES.get(part) or Decimal(HANZI_DIGITS.get(part, part))
        for index, part in enumerate(parts)
        if part not in "零〇" or index == 0
    ]
    # In speech the last scale goes unsaid: `三万五` is 35,000, and `三万零五` 30,005.
    if len(parts) > 2 and HANZI_SCALES.get(parts[-2], 0) > 10 and tokens[-1] < 10:
        tokens.append(HANZI_SCALES[parts[-2]] // 10)
    return _positional(tokens)


def _positional(tokens: list[Decimal | int]) -> Decimal | None:
    """The value of numbers (Decimal) and scales (int): a scale multiplies all smaller before it."""
    parts: list[tuple[Decimal, int]] = []  # each with the largest scale that it has met
    for token in tokens:
        if isinstance(token, Decimal):
            if parts and parts[-1][1] == 1:
                return None
            parts.append((token, 1))
            continue
        smaller = Decimal(0)
        while parts and parts[-1][1] < token:
            smaller += parts.pop()[0]
        if not smaller or (parts and smaller * token >= parts[-1][1]):
            return None
        parts.append((smaller * token, token))
    return sum((value for value, _ in parts), Decimal(0)) if parts else None
