"""A translation as exactly one line of output."""

import json
from typing import TYPE_CHECKING, Any

from nmt.cli.console import printable

if TYPE_CHECKING:
    from nmt.translator import Translation

# A glossary's target may hold anything, and some readers end a line at U+2028 or U+0085.
_AS_SPACES = dict.fromkeys(map(ord, "\t\n\r\x85\u2028\u2029"), " ")
_AS_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029)}


def printable_line(text: str) -> str:
    return text if text.isprintable() else printable(text.translate(_AS_SPACES))


def text_line(source: str, translation: "Translation") -> str:
    """The n-best go side by side, between tabs, so that line N still answers line N."""
    if not translation.text:
        return ""
    return "\t".join(printable_line(candidate.text) for candidate in translation.nbest)


def json_line(source: str, translation: "Translation") -> str:
    record: dict[str, Any] = {
        "source": source,
        "text": translation.text,
        "score": round(translation.score, 4),
        "cut_off": translation.cut_off,
        "forced": translation.forced,
        "nbest": [{"text": one.text, "score": round(one.score, 4)} for one in translation.nbest],
    }
    if translation.alignments:
        record["alignments"] = [
            {
                "source": alignment.source,
                "target": alignment.target,
                "weights": [[round(weight, 4) for weight in row] for row in alignment.weights],
            }
            for alignment in translation.alignments
        ]
    return json.dumps(record, ensure_ascii=False).translate(_AS_ESCAPES)


FORMATS = {"text": text_line, "jsonl": json_line}
