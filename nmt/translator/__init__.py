"""The public API: raw text in, raw text out."""

from nmt.translator.results import Alignment, Candidate, Translation
from nmt.translator.translator import Translator

__all__ = ["Alignment", "Candidate", "Translation", "Translator"]
