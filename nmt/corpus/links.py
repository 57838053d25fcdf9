"""Which stretches of a training pair translate each other: those that `marking` may mark."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import accumulate
from typing import TYPE_CHECKING

from nmt.corpus.lexicon import Lexicon, learn_lexicon
from nmt.corpus.marking import AMOUNT, COUNT, KINDS, SPELLED_COUNT, TERM, VERBATIM
from nmt.text import numerals
from nmt.text.dates import write_date
from nmt.text.number_spans import CHINESE_CURRENCIES, is_carried, kind_of, number_writer
from nmt.text.quantities import CODE, DATE, DECADE, ORDINAL, TIME, Quantity, quantity_reader
from nmt.text.spans import outside
from nmt.text.verbatim import find_foreign, find_verbatim

if TYPE_CHECKING:
    from nmt.text.pipeline import Pipeline, Side

__all__ = ["Lexicon", "Link", "find_links", "learn_lexicon"]

# The start and end in the source, the start and end in the target, and the kind.
Link = tuple[int, int, int, int, int]

_MIN_TERMS = 2
_WORDS_PER_TERM = 8
# Links are searched pair by pair, and what lies this far into a pair is cut from training anyway.
_MAX_WORDS = 1000
_INSIDE_A_PIECE = -1

# `one` and `一` are seldom numbers.
_NUMBER_WORDS = frozenset(
    f" {form}"
    for word in (numerals.ENGLISH_NUMBERS.keys() | numerals.ENGLISH_SCALES) - {"one"}
    for form in (word, word.title())
)
_NUMBER_SIGN = re.compile("[0-9月二两兩三四五六七八九十百千万萬亿億]")
_CLOCK = re.compile(
    "(?P<hour>[0-9]{1,2}|[一二两兩三四五六七八九十]{1,3}) ?[点點时時]"
    "(?:(?P<half>半)|(?P<minute>[0-9]{1,2}|[零一二三四五六七八九十]{2,3})分?)?[钟鐘整]?"
)
_KINDS = {"verbatim": VERBATIM, "amount": AMOUNT, "count": COUNT}
_UNIT_WORDS = {**CHINESE_CURRENCIES, DECADE: "年代"}


def find_links(
    pipeline: "Pipeline", lexicon: Lexicon, source_words: list[str], target_words: list[str]
) -> list[Link]:
    """Links between the ids of the words, which overlap on neither side.

    A link takes in the space before its first word, as `encode_segment` does.
    """
    source_words, target_words = source_words[:_MAX_WORDS], target_words[:_MAX_WORDS]
    source = "".join(source_words)
    links: list[Link] = []
    if copied := _copied_stretches(pipeline, source, source_words, target_words):
        target = "".join(target_words)
        source_ids = _id_boundaries(pipeline.source, source_words)
        target_ids = _id_boundaries(pipeline.target, target_words)
        for a, b, c, d, kind in copied:
            if kind in (COUNT, SPELLED_COUNT) and d not in target_ids and d + 1 in target_ids:
                measure_word = pipeline.target.encode_word(target[d])
                if len(measure_word) == 1:
                    d, kind = d + 1, kind + KINDS * measure_word[0]
            if a in source_ids and b in source_ids and c in target_ids and d in target_ids:
                _add(links, (source_ids[a], source_ids[b], target_ids[c], target_ids[d], kind))
    source_terms = pipeline.source.segmenter.true_words(source_words)
    target_terms = pipeline.target.segmenter.true_words(target_words)
    if terms := _term_words(lexicon, source_terms, target_terms):
        at_source = _ids_before(pipeline.source, source_words, source_terms)
        at_target = _ids_before(pipeline.target, target_words, target_terms)
        for _, a, b, c, d in terms:
            link = at_source[a], at_source[b], at_target[c], at_target[d], TERM
            if _INSIDE_A_PIECE not in link:
                _add(links, link)
    return links


def _ids_before(side: "Side", words: list[str], true_words: list[str]) -> list[int]:
    """How many of the ids of `words` come before each true word, and before the end."""
    if true_words is words:
        return [0, *accumulate(map(len, map(side.encode_word, words)))]
    boundaries = _id_boundaries(side, words)
    return [boundaries.get(at, _INSIDE_A_PIECE) for at in (0, *accumulate(map(len, true_words)))]


def _add(links: list[Link], link: Link) -> None:
    for other in links:
        if (link[0] < other[1] and other[0] < link[1]) or (
            link[2] < other[3] and other[2] < link[3]
        ):
            return
    links.append(link)


def _term_words(lexicon: Lexicon, source: list[str], target: list[str]) -> list[Link]:
    """The rarest terms of the pair: each one's frequency, and its places among the words."""
    found = []
    covered = 0
    for start, word in enumerate(source):
        # With a word twice on either side, which goes with which is unknown.
        if word not in lexicon or start < covered or source.count(word) > 1:
            continue
        for words, translations, frequency in lexicon[word]:
            end = start + len(words)
            if source[start:end] == words and (place := _place(translations, target)):
                found.append((frequency, start, end, *place))
                covered = end
                break
    if len(found) > _MIN_TERMS:
        return sorted(found)[: max(_MIN_TERMS, len(source) // _WORDS_PER_TERM)]
    return found


def _place(translations: list[list[str]], target: list[str]) -> tuple[int, int] | None:
    for words in translations:
        if target.count(words[0]) == 1:
            start = target.index(words[0])
            if target[start : start + len(words)] == words:
                return start, start + len(words)
    return None


def _copied_stretches(
    pipeline: "Pipeline", source: str, source_words: list[str], target_words: list[str]
) -> list[Link]:
    """The verbatim spans and numbers that both sides have, as places among the characters."""
    src, tgt = pipeline.source.language, pipeline.target.language
    verbatim = find_verbatim(source)
    if foreign := find_foreign(source, src):
        verbatim = sorted(verbatim + outside(foreign, verbatim))
    has_numbers = _NUMBER_SIGN.search(source) or not _NUMBER_WORDS.isdisjoint(source_words)
    if not verbatim and not has_numbers:
        return []
    target = "".join(target_words)
    found = []
    for span in verbatim:
        text = span.targets[0]
        if source.count(text) == target.count(text) == 1:
            start = target.index(text)
            found.append((span.start, span.end, start, start + len(text), VERBATIM))
    if has_numbers:
        quantities = outside(number_writer(src, tgt).quantities(source), verbatim)
        candidates = quantity_reader(tgt, src).find(target) if quantities else []
        found += _number_stretches(quantities, source, candidates, target)
    return [
        (a - (source[a - 1 : a] == " "), b, c - (target[c - 1 : c] == " "), d, kind)
        for a, b, c, d, kind in found
    ]


def _number_stretches(
    quantities: list[Quantity], source: str, candidates: list[Quantity], target: str
) -> Iterator[Link]:
    for quantity in quantities:
        kind = _KINDS[kind_of(quantity)] if is_carried(quantity) else SPELLED_COUNT
        if kind == SPELLED_COUNT and quantity.values[0] < 2:
            continue
        given = source[quantity.start : quantity.end]
        places = _places_of(quantity, given, candidates, target)
        twins = [
            other
            for other in quantities
            if other.values == quantity.values
            and (other.values or source[other.start : other.end] == given)
        ]
        # A number that both sides repeat equally often is taken to keep its order.
        if len(places) == len(twins):
            yield quantity.start, quantity.end, *places[twins.index(quantity)], kind


def _places_of(
    quantity: Quantity, given: str, candidates: list[Quantity], target: str
) -> list[tuple[int, int]]:
    """Where the target has all that the quantity's slot would be filled with."""
    if quantity.unit == CODE:
        return [(c.start, c.end) for c in candidates if target[c.start : c.end] == given]
    same = [c for c in candidates if c.values == quantity.values]
    if quantity.unit == DATE and not same:
        month = write_date(quantity.values, in_chinese=False)
        return [found.span() for found in re.finditer(rf"\b{month}\b(?!,? [0-9])", target)]
    if quantity.unit == TIME:
        clocks = [c.span() for c in _CLOCK.finditer(target) if _minutes(c) == quantity.values[0]]
        return clocks or [(c.start, c.end) for c in same if c.unit == TIME]
    places = []
    word = _UNIT_WORDS.get(quantity.unit)
    for candidate in same:
        if word and target.startswith(word, candidate.end):
            places.append((candidate.start, candidate.end + len(word)))
        elif _counted(candidate) == _counted(quantity):
            places.append((candidate.start, candidate.end))
    return places


def _counted(quantity: Quantity) -> tuple[str, bool]:
    return "" if quantity.unit == ORDINAL else quantity.unit, quantity.is_exceeded


def _minutes(clock: re.Match[str]) -> Decimal | None:
    hour = numerals.read_hanzi(clock["hour"])
    minute = numerals.read_hanzi((clock["minute"] or "").lstrip("零") or "0")
    if hour is None or minute is None:
        return None
    return 60 * hour + (30 if clock["half"] else minute)


def _id_boundaries(side: "Side", words: list[str]) -> dict[int, int]:
    """How many ids come before each character at which a piece begins or ends."""
    boundaries = {0: 0}
    characters = ids = 0
    for word in words:
        word_ids = side.encode_word(word)
        # Chinese joins a number to its measure word, as in `三本`.
        if len(word_ids) > 1 and not side.prefix:
            for count in range(1, len(word_ids)):
                length = len(side.subwords.decode(word_ids[:count]))
                boundaries.setdefault(characters + length, ids + count)
        characters += len(word)
        ids += len(word_ids)
        boundaries[characters] = ids
    return boundaries
