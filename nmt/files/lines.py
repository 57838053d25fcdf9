"""Lines of text from a file or a pipe, in bounded memory.

Only LF ends a line, or CR in a file that has no LF. `str.splitlines` and universal newlines also
break at U+2028, U+0085 and form feeds, which would shift one of two aligned files.
"""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from math import inf
from typing import BinaryIO

from nmt.errors import UserError
from nmt.files.archives import BLOCK_BYTES, File, read_blocks
from nmt.languages import is_chinese
from nmt.limits import MAX_LINE_CHARACTERS

_UNICODE = ("utf_8", "utf_16")
_MAX_CHAOS = 0.2  # charset-normalizer's default, which refuses Big5 read as GBK
_BOM = "\ufeff"
_MAX_LINE_BYTES = 4 * MAX_LINE_CHARACTERS + len(codecs.BOM_UTF8 + b"\r\n")


def read_lines(path: File, languages: Sequence[str], encoding: str | None = None) -> Iterator[str]:
    """The lines of a file, without their ends. `languages` say which encodings are likely."""
    return split_lines(path, read_text(path, languages, encoding))


def split_lines(path: object, blocks: Iterable[str]) -> Iterator[str]:
    line_end, rest, count = "", "", 0
    for text in blocks:
        line_end = line_end or ("\r" if "\r" in text and "\n" not in text else "\n")
        if line_end == "\r" and "\n" in text:
            raise _too_long(path, 1)  # with an LF in the file, all that came before is one line
        *lines, rest = (rest + text).split(line_end)
        if "\r" in text or (lines and lines[0].endswith("\r")):
            lines = [line.rstrip("\r") for line in lines]
        if max(map(len, lines), default=0) > MAX_LINE_CHARACTERS or _is_too_long(rest):
            lengths = map(_is_too_long, [*lines, rest])
            raise _too_long(path, count + list(lengths).index(True) + 1)
        count += len(lines)
        yield from lines
    if rest:
        yield rest.rstrip("\r")


def stream_lines(stream: BinaryIO, name: str) -> Iterator[str]:
    """The lines of a UTF-8 pipe, each as soon as it has arrived."""
    for number, data in enumerate(iter(lambda: stream.readline(_MAX_LINE_BYTES), b""), 1):
        if len(data) == _MAX_LINE_BYTES and not data.endswith(b"\n"):
            raise _too_long(name, number)
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise UserError(
                f"{name}, line {number}: not UTF-8, which a pipe must be. "
                "Convert the text, or pass it as a file."
            ) from None
        only_line = number == 1 and not text.endswith("\n")
        for line in text.removesuffix("\r").split("\r") if only_line else [text.rstrip("\r\n")]:
            if _is_too_long(line):
                raise _too_long(name, number)
            yield line


def read_text(path: File, languages: Sequence[str], encoding: str | None = None) -> Iterator[str]:
    """The text of a file in blocks, without its byte-order mark."""
    decoder = _decoder(encoding) if encoding else None
    line = 1
    for index, block in enumerate(chain(read_blocks(path), [b""])):
        # ASCII fits every candidate, so the choice waits for the first block that has more.
        if decoder is None and not block.isascii():
            encoding = _detect_encoding(path, block, languages)
            decoder = _decoder(encoding)
        try:
            text = decoder.decode(block, final=not block) if decoder else block.decode("ascii")
        except UnicodeError as error:
            line += block.count(b"\n", 0, getattr(error, "start", 0))
            raise _wrong_encoding(f"{path}, line {line}", encoding) from None
        if index == 0:
            text = text.lstrip(_BOM)
            # One stray NUL is dirt for cleaning to remove. One in each line is not text.
            if text.count("\0") > max(1, text.count("\n") - 1):
                raise _wrong_encoding(path, encoding or "UTF-8")
        line += text.count("\n")
        if text:
            yield text


def _detect_encoding(path: File, block: bytes, languages: Sequence[str]) -> str:
    from charset_normalizer import from_bytes

    legacy = ["gb18030", "cp1252"] if any(map(is_chinese, languages)) else ["cp1252"]
    if len(block) == BLOCK_BYTES:
        # A block may end inside a character. In UTF-16 an LF has a zero byte beside it.
        end = block.rfind(b"\n") + 1 or block.rfind(b"\r") + 1 or block.rfind(b'"') + 1
        block = block[: end + (end % 2 if block.startswith(codecs.BOM_UTF16_LE) else 0)] or block
    matches = from_bytes(
        block, cp_isolation=[*_UNICODE, *legacy], threshold=inf, preemptive_behaviour=False
    )
    # The library's own ranking takes some short UTF-8 files for GBK, so Unicode goes first.
    match = min(
        matches,
        key=lambda match: (match.encoding in legacy, match.chaos, match.encoding == "cp1252"),
        default=None,
    )
    if match is None or (match.encoding in legacy and match.chaos > _MAX_CHAOS):
        raise _wrong_encoding(path, f"UTF-8, UTF-16 or {legacy[0]}")
    return match.encoding


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # refuses codecs that are not for text, such as zip and hex
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, ValueError):
        raise UserError(
            f"Unknown encoding {encoding!r}. Give --encoding a name such as utf-8, gbk or big5."
        ) from None


def _is_too_long(line: str) -> bool:
    return len(line.rstrip("\r")) > MAX_LINE_CHARACTERS


def _too_long(name: object, line: int) -> UserError:
    return UserError(
        f"{name}, line {line}: longer than the limit of {MAX_LINE_CHARACTERS:,} characters. "
        "Break it into shorter lines."
    )


def _wrong_encoding(place: object, tried: str | None) -> UserError:
    return UserError(
        f"{place}: not {tried} text. Save it as UTF-8, or name its encoding with --encoding "
        "(such as gbk, big5, cp1252 or utf-16-le)."
    )
