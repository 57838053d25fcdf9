"""Records with named texts, from JSON lines, a JSON array or a TMX translation memory."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any
from xml.parsers import expat

from nmt.errors import UserError
from nmt.limits import MAX_LINE_CHARACTERS, MAX_RECORD_CHARACTERS

Record = tuple[int, dict[str, str]]  # the line on which the record starts, and its texts by name

_LONGEST_PREFIX = 100  # every inner key repeats it
_OUTER_ARRAY = re.compile(r"\s*\[(?=\s*[\[\]{])")
_BETWEEN_VALUES = re.compile(r"[\s,\]]*")
# These TMX elements hold the original document's formatting codes, not its text.
_FORMATTING = {"bpt", "ept", "it", "ph", "ut"}


def json_records(name: object, blocks: Iterable[str]) -> Iterator[Record]:
    """A nested key is named `outer.inner`, and the items of a list by their number."""
    for line, value in _json_values(name, blocks):
        if isinstance(value, list):
            value = {str(number): item for number, item in enumerate(value, 1)}
        if not isinstance(value, dict):
            raise UserError(
                f'{name}, line {line}: not a JSON object. Write a pair as {{"en": ..., "zh": ...}}.'
            )
        yield line, _flattened(value)


def _flattened(record: dict[str, Any]) -> dict[str, str]:
    texts = {}
    pending = [("", record)]
    for prefix, values in pending:
        for key, value in values.items():
            if isinstance(value, dict):
                pending.append((f"{prefix}{key}."[-_LONGEST_PREFIX:], value))
            else:
                texts[prefix + key] = value if isinstance(value, str) else ""
    return texts


def _json_values(name: object, blocks: Iterable[str]) -> Iterator[tuple[int, Any]]:
    decode = json.JSONDecoder(parse_int=str, parse_float=str, strict=False).raw_decode
    text, line = "", 1
    for index, block in enumerate(chain(blocks, [""])):
        text += block
        array = _OUTER_ARRAY.match(text) if index == 0 else None
        counted, position = 0, array.end() if array else 0
        while True:
            position = _BETWEEN_VALUES.match(text, position).end()  # type: ignore[union-attr]
            line += text.count("\n", counted, position)
            counted = position
            if position == len(text):
                break
            try:
                value, position = decode(text, position)
            except (ValueError, RecursionError) as error:
                if block and len(text) - position <= MAX_RECORD_CHARACTERS:
                    break  # the rest of the value may be in the next block
                cause = getattr(error, "msg", "nested too deeply")
                raise UserError(
                    f"{name}, line {line}: not valid JSON ({cause}), or "
                    f"a record of over {MAX_RECORD_CHARACTERS:,} characters. Correct or remove it."
                ) from None
            yield line, value
        text = text[position:]


def tmx_records(name: object, blocks: Iterable[str]) -> Iterator[Record]:
    """Each translation unit, with its texts by language code."""
    reader = _TmxReader(name)
    for block in chain(blocks, [""]):
        try:
            reader.parser.Parse(block, not block)
        except (expat.ExpatError, UnicodeError) as error:
            raise UserError(f"{name} is not valid TMX ({error}). Export it again.") from None
        yield from reader.units
        reader.units.clear()


class _TmxReader:
    def __init__(self, name: object) -> None:
        self.units: list[Record] = []
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler = self._open
        self.parser.EndElementHandler = self._close
        self.parser.CharacterDataHandler = self._add_text
        self.parser.EntityDeclHandler = self._refuse_entity
        self._name = name
        self._line = 1
        self._texts: dict[str, str] = {}
        self._language = ""
        self._in_segment = False
        self._formatting_depth = 0

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "tu":
            self._line, self._texts = self.parser.CurrentLineNumber, {}
        elif tag == "tuv":
            self._language = attributes.get("xml:lang") or attributes.get("lang", "")
        elif tag == "seg":
            self._in_segment = self._language not in self._texts  # not a second wording
        elif tag in _FORMATTING:
            self._formatting_depth += 1

    def _close(self, tag: str) -> None:
        if tag == "tu":
            self.units.append((self._line, self._texts))
        elif tag == "seg":
            self._in_segment = False
        elif tag in _FORMATTING:
            self._formatting_depth -= 1

    def _add_text(self, text: str) -> None:
        if self._in_segment and not self._formatting_depth:
            text = self._texts[self._language] = self._texts.get(self._language, "") + text
            if len(text) > MAX_LINE_CHARACTERS:
                raise UserError(
                    f"{self._name}, line {self._line}: a segment is longer than the limit of "
                    f"{MAX_LINE_CHARACTERS:,} characters. Divide it."
                )

    def _refuse_entity(self, *_: object) -> None:
        raise UserError(
            f"{self._name} declares XML entities, which can expand without limit. "
            "Export it without them."
        )
