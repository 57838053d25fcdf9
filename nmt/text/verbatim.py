"""What must be copied letter for letter: links, addresses, handles, paths, code and emoji."""

import re
from collections.abc import Callable
from functools import cache

from nmt.text.alphabets import HANZI, KANA, LATIN, alphabet
from nmt.text.spans import Span

_UNSPACED = f"{HANZI}{KANA}"
_LETTER = rf"[^\W{_UNSPACED}]"
# The lookbehinds let a pattern start only where a word does, which keeps matching linear.
_START = rf"(?<!{_LETTER})"

_URL_PART = rf"(?:(?!&(?:[gl]t|quot|nbsp);)(?:{_LETTER}|[-.~:/?#\[\]@!$&'()*+,;=%|^{{}}]))"
_PATH_PART = rf"(?:{_LETTER}|[-.~/\\+@%$*])"
# Chinese text follows a link with no space, so hanzi belong to it only where they fill a field.
_HANZI_FIELD = rf"(?<=[/\\=#_-])[{_UNSPACED}]++(?![\u3001-\u303f\uff00-\uffef])"
_URL_REST = rf"(?:{_URL_PART}|{_HANZI_FIELD})*+"
_PATH_REST = rf"(?:{_PATH_PART}|{_HANZI_FIELD})*+"
_DOMAINS = "com|org|net|edu|gov|int|info|io|ai|dev|app|cn|uk|de|fr|jp|ru|eu|tv|ly|co"
_EXTENSIONS = (
    "txt|pdf|docx?|xlsx?|pptx?|[ct]sv|jsonl?|ya?ml|toml|xml|html?|css|md|ini|cfg|log|py|js|ts|sh|"
    "cpp|java|exe|dll|zip|gz|tar|rar|png|jpe?g|gif|svg|mp[34]|wav"
)
_ADDRESS = "|".join(
    (
        rf"(?<![a-z0-9])(?:[a-z][a-z0-9+]{{1,15}}://|www\.|mailto:|doi:(?=10))(?=[\w/\[]){_URL_REST}",
        rf"(?<![.+%-]){_START}(?:{_LETTER}|[.+%-])++@(?:{_LETTER}|-)++(?:\.(?:{_LETTER}|-)++)++",
        rf"(?<![.-]){_START}(?:(?:{_LETTER}|-){{1,63}}+\.){{1,6}}(?-i:(?:{_DOMAINS})(?!{_LETTER})"
        rf"(?::\d+)?(?:(?:/|\?(?=[a-z])){_URL_REST})?|(?:{_EXTENSIONS})(?!{_LETTER}))",
        rf"{_START}\d{{1,3}}(?:\.\d{{1,3}}){{3}}(?::\d+)?/{_URL_REST}",
        # A Windows folder may have spaces in its name: `C:\Program Files\App`.
        rf"{_START}(?:[a-z]:[\\/]|\\\\(?=\w))(?:[\w()-]{{1,40}}+(?: [\w()]{{1,40}}+){{0,2}}\\)*+"
        rf"{_PATH_REST}",
        rf"{_START}(?<![/<.~-])(?:(?:~|\.\.?)/|/(?=[a-z.][a-z0-9_.-]*+/))(?=[\w.]){_PATH_REST}",
        rf"(?<![/\\.-]){_START}(?:[a-z0-9_.-]{{1,63}}+[/\\]){{1,12}}[a-z0-9_-]++"
        rf"(?:\.(?:{_EXTENSIONS}))++(?!{_LETTER})",
        rf"{_START}(?<!&)(?:@|#(?!\d)){_LETTER}++(?:[.@-]{_LETTER}++)*+",
    )
)
_PICTURE = (
    "[\U0001f000-\U0001faff\u2600-\u27bf\u2b05-\u2b55\u231a\u231b\u23e9-\u23fa]"
    "|[0-9#*\xa9\xae\u203c-\u3299]\ufe0f|[0-9#*]\u20e3"
)
_EMOJI = f"(?:(?:{_PICTURE})[\ufe0e\ufe0f\u200d\u20e3\U000e0020-\U000e007f]*+)++"
_EMOTICON = r"(?<!\S)(?:[:;]-?[()DP]|<3|\^_\^)(?![^\s.,!?])"
_FACE = f"{_EMOJI}|{_EMOTICON}"
_CODE = (
    r"`(?<![a-z]`)[^`]{1,200}`(?![a-z])|</?[a-z][\w-]{0,30}/?>|\$?\{\{?\w{1,40}\}\}?"
    r"|(?<![a-z0-9_])[a-z][a-z0-9]*+(?:_++[a-z0-9]++)++"
)
# While a line is cleaned, a character of the private planes stands in for each span.
_FIRST_STAND_IN = 0xF0000
_STAND_INS = "[\U000f0000-\U0010ffff]"
_VERBATIM = f"(?P<address>{_ADDRESS})|{_FACE}|{_CODE}|{_STAND_INS}++"
_SIGN = re.compile(
    r"[@#/\\`<{_\u2600-\u27bf\u2b05-\u2b55\u231a-\u23fa\ufe0f\u20e3\U0001f000-\U0001faff"
    r"\U000f0000-\U0010ffff]|[.:;][^\s\"”]"
)
_OPENING_OF = {")": "(", "]": "[", "}": "{"}


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compiling takes a tenth of a second, which most runs can do without."""
    return re.compile(pattern, re.IGNORECASE)


def find_verbatim(text: str) -> list[Span]:
    if not _SIGN.search(text):
        return []
    spans = []
    for match in _compiled(_VERBATIM).finditer(text):
        found = _without_punctuation(match[0]) if match["address"] else match[0]
        spans.append(Span(match.start(), match.start() + len(found), (found,), "verbatim"))
    return spans


def find_foreign(text: str, language: str) -> list[Span]:
    """Words in a script that the language does not use: `iPhone` in Chinese, `你好` in English."""
    script = _foreign_script(language)
    if script is None:
        return []
    return [Span(*match.span(), (match[0],), "verbatim") for match in script.finditer(text)]


@cache
def _foreign_script(language: str) -> re.Pattern[str] | None:
    if alphabet(language) == LATIN:
        letters = "[\u0370-\u1dff\u1f00-\u1fff\u3040-\ud7af\U00020000-\U000323af]++"
        return re.compile(f"{letters}(?:[ ，、·]{letters})*+")
    # Shorter runs belong to native words: `T恤`, `卡拉OK`.
    words = (
        rf"(?<![{LATIN}])[{LATIN}]{{3}}[{LATIN}]*+(?:[ '’&-][{LATIN}]++)*+(?![0-9]|-[0-9])[+#]*+"
    )
    return re.compile(words) if alphabet(language) else None


def is_emoji(text: str) -> bool:
    return bool(_compiled(_FACE).fullmatch(text))


def _without_punctuation(address: str) -> str:
    """The stop or bracket after a link is the sentence's, but `/wiki/Go_(game)` keeps its own."""
    unopened = {end: address.count(end) - address.count(op) for end, op in _OPENING_OF.items()}
    length = len(address)
    while (last := address[length - 1]) in ".,;:!?'*" or unopened.get(last, 0) > 0:
        if last in unopened:
            unopened[last] -= 1
        length -= 1
    return address[:length]


def clean_around_verbatim(raw: str, clean: Callable[[str], str]) -> str:
    """Cleaning would rewrite the `&amp;` of a link, or the traditional characters of a path."""
    # Whether a tag is markup or text is for the cleaning to judge.
    spans = [span for span in find_verbatim(raw) if raw[span.start] != "<"]
    if not spans:
        return clean(raw)
    parts: list[str] = []
    originals, start = {}, 0
    for code, span in enumerate(spans, _FIRST_STAND_IN):
        parts += raw[start : span.start], chr(code)
        originals[code] = span.targets[0]
        start = span.end
    return clean("".join(parts) + raw[start:]).translate(originals)
