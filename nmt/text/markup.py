"""HTML tags, subtitle styling and entities, told apart from text that looks like them."""

import html
import re
from html.entities import html5

from nmt.text.normalize import one_line

_BLOCK_TAGS = {*"p div li ul ol tr td th table h1 h2 h3 h4 h5 h6 blockquote br hr".split()}  # noqa: SIM905
_KNOWN_TAGS = {*_BLOCK_TAGS, "i", "b", "u", "a", "em", "strong", "font", "span", "img"}

_ATTRIBUTE = r"""\s++[\w:-]++\s*+=\s*+(?:"[^"<>]*+"|'[^'<>]*+'|[^\s<>"']++)"""
_TAG = re.compile(
    rf"<(?P<closing>/)?(?P<name>[A-Za-z][A-Za-z0-9]*+)"
    rf"(?P<attributes>(?:{_ATTRIBUTE})++)?\s*+(?P<void>/)?>"
)
_COMMENT = re.compile(r"<!--[^<>]*-->")
_SUBTITLE_STYLE = re.compile(r"\{\\(?:an?\d|pos\(|fad\(|f[ns]|[ibu][01]|\d?c&)[^{}]*+\}")
# What follows a tag that is the sentence's subject.
_MENTION = re.compile(r" (?:tags?|elements?|is|means)\b| ?(?:标签|標籤|元素|表示)")
_EXPONENT = re.compile(r"[-+−]?\d")

# The semicolon is required: `html.unescape` alone reads `R&D&notes` as holding `&not`.
_ENTITY = re.compile(r"&(?:amp;(?=#|quot;|apos;))?(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|\w{2,31};)")


def strip_markup(text: str) -> str:
    if "{\\" in text:
        text = _SUBTITLE_STYLE.sub("", text)
    if "<" in text:
        text = _strip_tags(_COMMENT.sub("", text))
    # Entities come last: `&lt;b&gt;` is how markup writes the text `<b>`.
    return one_line(_ENTITY.sub(_character_of, text)) if "&" in text else text


def _strip_tags(text: str) -> str:
    tags = [(tag["name"].lower(), bool(tag["closing"])) for tag in _TAG.finditer(text)]
    paired = {name for name, closing in tags if closing} & {n for n, closing in tags if not closing}

    def replacement(tag: re.Match[str]) -> str:
        name = tag["name"].lower()
        if name not in paired and not _is_markup_alone(tag, name):
            return tag[0]
        if name == "sup" and not tag["closing"] and _EXPONENT.match(text, tag.end()):
            return "^"
        return " " if name in _BLOCK_TAGS else ""

    return _TAG.sub(replacement, text)


def _is_markup_alone(tag: re.Match[str], name: str) -> bool:
    """`<name>`, `</s>` and the `<b>` of `a<b>c` are text."""
    if name not in _KNOWN_TAGS or _MENTION.match(tag.string, tag.end()):
        return False
    # Subtitles open italics on one line and close them on the next.
    at_edge = tag.end() == len(tag.string) if tag["closing"] else tag.start() == 0
    return bool(at_edge or name == "br" or tag["attributes"] or tag["void"])


def _character_of(entity: re.Match[str]) -> str:
    name = entity[1]
    return html.unescape(f"&{name}") if name[0] == "#" else html5.get(name, entity[0])
