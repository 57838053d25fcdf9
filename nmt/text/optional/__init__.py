"""The cleaning steps that lose information, and so are off unless asked for.

Each is made by a function of the language, which returns None for a language that it cannot serve.
"""

from collections.abc import Callable
from functools import partial

from nmt.config.data import CleanSettings, DataSettings
from nmt.errors import UserError
from nmt.extras import needing
from nmt.text.normalize import Step
from nmt.text.optional import numbers, reduce, rewrite

Maker = Callable[[str], Step | None]

# In the order in which they run: each needs something that a later one destroys.
BOTH_SIDES: dict[str, Maker] = {
    "contractions": rewrite.contractions,
    "spelling": rewrite.spelling,
    "dates": numbers.dates,
    "numbers": numbers.numbers,
    "lowercase": lambda language: str.lower,
}
SOURCE_ONLY: dict[str, Maker] = {
    "remove_stop_words": reduce.remove_stop_words,
    "lemmatize": reduce.lemmatize,
    "stem": reduce.stem,
    "remove_digits": lambda language: reduce.remove_digits,
    "remove_punctuation": lambda language: reduce.remove_punctuation,
}


def optional_steps(
    settings: CleanSettings, language: str, is_source: bool
) -> list[tuple[str, Step]]:
    variants: Maker = partial(rewrite.variants, settings.variants)
    makers = {"variants": variants, **BOTH_SIDES}
    steps = []
    for name, make in (makers | SOURCE_ONLY if is_source else makers).items():
        with needing("text", f"data.clean.{name}"):
            step = make(language) if getattr(settings, name) else None
        if step:
            steps.append((name, step))
    return steps


def refuse_idle_steps(settings: DataSettings) -> None:
    """A step that was asked for must apply to at least one side."""
    clean, src, tgt = settings.clean, settings.src, settings.tgt
    active = dict(optional_steps(clean, src, True) + optional_steps(clean, tgt, False))
    for name in (*BOTH_SIDES, *SOURCE_ONLY):
        if getattr(clean, name) and name not in active:
            languages = f"the source language, {src}" if name in SOURCE_ONLY else f"{src} or {tgt}"
            raise UserError(f"data.clean.{name} is not available for {languages}. Switch it off.")
