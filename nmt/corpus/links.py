"""Which stretches of a training pair translate each other: those that `marking` may mark."""

from itertools import accumulate

from nmt.corpus.carried import carried_stretches
from nmt.corpus.lexicon import Lexicon
from nmt.corpus.marking import COUNT, KINDS, SPELLED_COUNT, TERM, Link
from nmt.text.pipeline import Pipeline, Side

_MIN_TERMS = 2
_WORDS_PER_TERM = 8
# Links are searched pair by pair, and what lies this far into a pair is cut from training anyway.
_MAX_WORDS = 1000
_INSIDE_A_PIECE = -1


def find_links(
    pipeline: Pipeline, lexicon: Lexicon, source_words: list[str], target_words: list[str]
) -> list[Link]:
    """Links between the ids of the words, which overlap on neither side.

    A link takes in the space before its first word, as `encode_segment` does.
    """
    source_words, target_words = source_words[:_MAX_WORDS], target_words[:_MAX_WORDS]
    src, tgt = pipeline.source.language, pipeline.target.language
    links: list[Link] = []
    if carried := carried_stretches(source_words, target_words, src, tgt):
        target = "".join(target_words)
        source_ids = _id_boundaries(pipeline.source, source_words)
        target_ids = _id_boundaries(pipeline.target, target_words)
        for a, b, c, d, kind in carried:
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


def _ids_before(side: Side, words: list[str], true_words: list[str]) -> list[int]:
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


def _term_words(lexicon: Lexicon, source: list[str], target: list[str]) -> list[tuple[int, ...]]:
    """The rarest terms of the pair: each one's frequency, and its places among the words."""
    found: list[tuple[int, ...]] = []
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


def _id_boundaries(side: Side, words: list[str]) -> dict[int, int]:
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
