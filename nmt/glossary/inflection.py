"""The dictionary forms that an inflected word may have.

Terms are mostly missing from dictionaries, so these are rules. A stemmer would not do: it makes
one word of `university` and `universe`, and of `router` and `route`.
"""

import re
from collections.abc import Callable
from functools import partial

from nmt.languages import base_language

_SHORTEST_BASE = 3
# A short syllable doubles its last letter before an ending: `rating` is not a form of `rat`.
_SHORT_SYLLABLE = r"(?:qu|[^aeiou])*[aeiou][^aeiouwxy]"
_ENGLISH_RULES = [
    (re.compile(word), base)
    for word, base in [
        (r"(.*(?:[sxzo]|[cs]h))es", r"\1"),
        (r"(.+[^s])s", r"\1"),
        (r"(.+[^aeiou])ie[sd]", r"\1y"),
        (r"(.+[^e]e|.*(?:gr|fr|nt)ee)d", r"\1"),
        (r"(.*[aeiouy].*[^e])ing", r"\1e"),
        (rf"(?!{_SHORT_SYLLABLE}(?:ed|ing)$)(?!.*eed$)(.*[aeiouy].*)(?:ed|ing)", r"\1"),
        (r"(.*[^aeiou][aeiou]|.*qu[aeiou])([^aeiouwxy])\2(?:ed|ing|es)", r"\1\2"),
        (r"(.*(?:l|ea|oa|ar|ie|oo))ves", r"\1f"),
        (r"(.*(?:kni|wi|li))ves", r"\1fe"),
        (r"(.{3,})([sx])es", r"\1\2is"),
        (r"(.{3,})ices", r"\1ex"),
        (r"(.{3,})ices", r"\1ix"),
        (r"(.{3,}a)e", r"\1"),
        (r"(.{3,})i", r"\1us"),
        (r"(.{3,}(?:i|ul|at|ct|im|nd))a", r"\1um"),
        (r"(.{3,}(?:ri|li|en))a", r"\1on"),
        (r"(.*)men", r"\1man"),
        (r"(.*child)ren", r"\1"),
    ]
]
_ENGLISH_IRREGULAR = dict(
    pair.split(":")
    for pair in """
    feet:foot teeth:tooth geese:goose mice:mouse lice:louse oxen:ox people:person data:datum
    corpora:corpus genera:genus media:medium axes:axis began:begin begun:begin bought:buy
    broke:break broken:break brought:bring built:build caught:catch chose:choose chosen:choose
    drew:draw drawn:draw driven:drive drove:drive ate:eat eaten:eat flew:fly flown:fly fought:fight
    froze:freeze frozen:freeze gave:give given:give grew:grow grown:grow held:hold hid:hide
    hidden:hide kept:keep knew:know known:know made:make paid:pay ran:run sent:send shown:show
    slept:sleep sold:sell spent:spend spoken:speak stole:steal stolen:steal taken:take took:take
    taught:teach threw:throw thrown:throw went:go gone:go goes:go going:go wore:wear worn:wear
    written:write wrote:write dying:die lying:lie tying:tie using:use
    """.split()  # noqa: SIM905
)
# Words of their own, though a rule fits them.
_ENGLISH_UNINFLECTED = re.compile(
    "news|series|species|means|goods|physics|politics|economics|ethics|mathematics|this|his|its|"
    "was|has|does|yes|always|perhaps|sometimes|besides|lens|canvas|bias|basis|evening|morning|"
    "during|ceiling|nothing|herring|pudding|earring|united|wicked|naked|hundred|stamen|ramen"
)
_ENDINGS = {
    "de": "e en n er ern s es em nen",
    "nl": "en s e",
    "fr": "s x e es",
    "es": "s es",
    "pt": "s es",
    "ca": "s",
    "sv": "en et er ar or na erna arna s",
    "da": "en et er erne e s",
    **dict.fromkeys(("no", "nb"), "en et er ene s"),
}


def base_forms(language: str) -> Callable[[str], list[str]]:
    """A function of a lower-case word. It overgenerates: only a form that is a term matters."""
    if base_language(language) in ("en", "eng"):
        return _english_bases
    return partial(_without_endings, _ENDINGS.get(base_language(language), "").split())


def _english_bases(word: str) -> list[str]:
    if word in _ENGLISH_IRREGULAR:
        return [_ENGLISH_IRREGULAR[word]]
    if not word.endswith(("s", "ed", "ing", "a", "ae", "i", "en")):
        return []
    if _ENGLISH_UNINFLECTED.fullmatch(word):
        return []
    bases = (match.expand(base) for rule, base in _ENGLISH_RULES if (match := rule.fullmatch(word)))
    return list(bases)


def _without_endings(endings: list[str], word: str) -> list[str]:
    bases = (word.removesuffix(ending) for ending in endings if word.endswith(ending))
    return [base for base in bases if len(base) >= _SHORTEST_BASE]
