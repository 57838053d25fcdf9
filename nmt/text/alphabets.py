"""Which letters a language is written in, as regular-expression character ranges."""

import re

from nmt.languages import base_language

HANZI = "〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
KANA = "\u3040-\u30ff\uff66-\uff9f"
HANGUL = "\u1100-\u11ff\uac00-\ud7af"
LATIN = "A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ"
# Thai, Lao, Burmese and Khmer, whose vowel signs are not word characters to `re`.
SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"

LETTER = re.compile(r"[^\W\d_]")
HANZI_RUN = re.compile(f"[{HANZI}]+")
# A character of a word that needs a space or a mark to end it, as hanzi and kana do not.
SPACED_LETTER = rf"[^\W{HANZI}{KANA}]"

_LANGUAGES_OF = {
    HANZI: "zh",
    HANZI + KANA: "ja",
    HANZI + HANGUL: "ko",
    LATIN: "af ca cs cy da de en eo es et eu fi fr ga gl hr hu id is it la lt lv ms nb nl no pl pt "
    "ro sk sl sq sv sw tl tr vi eng deu fra spa",
    "\u0370-\u03ff\u1f00-\u1fff": "el",
    "\u0400-\u052f": "be bg mk ru uk",
    "\u0590-\u05ff": "he yi",
    "\u0600-\u06ff": "ar fa ps ur",
    "\u0900-\u097f": "hi mr ne",
    "\u0980-\u09ff": "bn",
    "\u0b80-\u0bff": "ta",
    "\u0e00-\u0e7f": "th",
}


def alphabet(language: str) -> str | None:
    """None for a language that is not listed, or whose code names another script (`hi-Latn`)."""
    if "latn" in language.lower():
        return None
    base = base_language(language)
    return next((ranges for ranges, codes in _LANGUAGES_OF.items() if base in codes.split()), None)
