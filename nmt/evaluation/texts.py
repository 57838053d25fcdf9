"""The sources, references and translations of an evaluation, read as given and lined up."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from nmt.corpus.read import read_pairs
from nmt.errors import UserError
from nmt.files.lines import read_lines
from nmt.languages import is_chinese, spaces_words
from nmt.text.alphabets import HANZI, KANA

_UNSPACED_LETTER = re.compile(f"[{HANZI}{KANA}]")
_LINES_THAT_MAKE_A_PATTERN = 3
_LETTERS_THAT_SHOW_A_LANGUAGE = 50  # fewer may be names, which Chinese keeps


class Texts(NamedTuple):
    """Every list of lines has the same length. `sources` is empty if none were given."""

    sources: list[str]
    references: list[list[str]]
    hypotheses: list[list[str]]


@dataclass
class _Text:
    name: str
    lines: list[str]

    def used_length(self) -> int:
        """The length without the blank lines that an editor leaves at the end."""
        return max((number for number, line in enumerate(self.lines, 1) if line.strip()), default=0)


def read_texts(
    src: str,
    tgt: str,
    *,
    corpus: str | None = None,
    source: Path | None = None,
    references: Sequence[Path] = (),
    hypotheses: Sequence[Path] = (),
    encoding: str | None = None,
    columns: str | None = None,
) -> Texts:
    """A `corpus` gives the sources and the first reference."""
    sources, refs, hyps = (
        [_read(path, (src, tgt), encoding) for path in paths]
        for paths in ([source] if source else [], references, hypotheses)
    )
    if corpus:
        pairs = list(read_pairs(corpus, src, tgt, encoding, columns))
        if not pairs:
            raise UserError(f"{corpus} holds no pairs. Check that it is the right file.")
        for text in refs + hyps:
            text.lines = _beside_pairs(text.lines, [pair.line for pair in pairs])
        sources = [_Text(corpus, [pair.source for pair in pairs])]
        refs.insert(0, _Text(corpus, [pair.target for pair in pairs]))

    for text in sources + refs:
        if not text.used_length():
            raise UserError(f"{text.name} holds only blank lines. Check that it is the right file.")
    for text in refs:
        _check_language(text, tgt)
    length = _common_length(refs + sources + hyps)
    return Texts(
        sources[0].lines[:length] if sources else [],
        [text.lines[:length] for text in refs],
        [text.lines[:length] for text in hyps],
    )


def _read(path: Path, languages: Sequence[str], encoding: str | None) -> _Text:
    lines = list(read_lines(path, languages, encoding))
    if not lines:
        raise UserError(f"{path} is empty. Check that it is the right file.")
    # These would get a score, and a wrong one.
    filled = [line.strip() for line in lines if line.strip()]
    if len(filled) >= _LINES_THAT_MAKE_A_PATTERN:
        if all("\t" in line for line in filled):
            raise UserError(
                f"{path} has a tab in every line, as a table or n-best output does. Give a file "
                "with one column, or give a file of pairs to --test."
            )
        if all(line.startswith('{"') and line.endswith("}") for line in filled):
            raise UserError(f"{path} holds JSON lines. Give plain text, one translation a line.")
    return _Text(str(path), lines)


def _beside_pairs(lines: list[str], pair_lines: Sequence[int]) -> list[str]:
    """A corpus's blank rows are not pairs. A file beside it may have them too, or not."""
    numbers = set(pair_lines)
    others = (line for number, line in enumerate(lines, 1) if number not in numbers)
    if len(lines) >= max(numbers) and not any(map(str.strip, others)):
        return [lines[number - 1] for number in pair_lines]
    return lines


def _check_language(references: _Text, tgt: str) -> None:
    """Split at spaces, a Chinese sentence is one word, and a good translation scores 0."""
    text = "".join(references.lines)
    letters = sum(map(str.isalpha, text))
    unspaced = len(_UNSPACED_LETTER.findall(text))
    if is_chinese(tgt) and not unspaced and letters >= _LETTERS_THAT_SHOW_A_LANGUAGE:
        raise UserError(
            f"The references in {references.name} have no hanzi, but the target language is "
            f"{tgt}. Check the file, and the model or --tgt."
        )
    if spaces_words(tgt) and 2 * unspaced > letters:
        raise UserError(
            f"The references in {references.name} are Chinese or Japanese, but the target "
            f"language is {tgt}. Check the file, and the model or --tgt (zh or ja)."
        )


def _common_length(texts: Sequence[_Text]) -> int:
    longest = max(texts, key=_Text.used_length)
    length = longest.used_length()
    for text in texts:
        if len(text.lines) < length:
            raise UserError(
                f"{text.name} has {_lines(len(text.lines))}, but {longest.name} has "
                f"{_lines(length)}. Line N of each file must belong to the same sentence: "
                "look for a lost or an added line."
            )
    return length


def _lines(count: int) -> str:
    return f"{count} line{'s' * (count != 1)}"
