"""The cleaning steps for one side of a corpus, by name and in order."""

from collections import Counter
from collections.abc import Callable

from nmt.config.data import CleanSettings
from nmt.languages import base_language, is_chinese, is_simplified_chinese
from nmt.text import normalize
from nmt.text.presegmented import join_if_segmented, join_words
from nmt.text.sound_tags import strip_sound_tags

Step = Callable[[str], str]

_KEEP_WORDS = {"control", "width", "traditional", "spaces", "segmented", "lowercase"}


class Cleaner:
    def __init__(self, settings: CleanSettings, language: str, is_source: bool) -> None:
        self._arguments = settings, language, is_source
        self.steps = _default_steps(settings, language)

    def __reduce__(self) -> tuple[type, tuple[CleanSettings, str, bool]]:
        return Cleaner, self._arguments

    def __call__(self, text: str, changes: Counter[str] | None = None) -> str:
        """The cleaned text. `changes` counts the steps that altered it."""
        text = normalize.one_line(text)
        for name, step in self.steps:
            before, text = text, step(text)
            if changes is not None and text != before:
                changes[name] += 1
        return text

    def keeping_words(self, text: str) -> str:
        """Clean with only the steps that remove nothing visible."""
        return self._with([step for step in self.steps if step[0] in _KEEP_WORDS])(text)

    def for_segmented_corpus(self) -> "Cleaner":
        """A cleaner that joins the words of every line, without judging the line."""
        return self._with([(n, join_words if n == "segmented" else step) for n, step in self.steps])

    def _with(self, steps: list[tuple[str, Step]]) -> "Cleaner":
        cleaner = Cleaner(*self._arguments)
        cleaner.steps = steps
        return cleaner


def _default_steps(settings: CleanSettings, language: str) -> list[tuple[str, Step]]:
    steps: list[tuple[str, Step | None]] = [
        ("markup", lambda text: normalize.unescape_entities(normalize.strip_tags(text))),
        ("control", normalize.strip_control),
        ("width", _width_step(language)),
        ("traditional", normalize.simplify if is_simplified_chinese(language) else None),
        ("sound_tags", strip_sound_tags),
        ("spaces", normalize.collapse_spaces),
        ("segmented", join_if_segmented if is_chinese(language) else None),
    ]
    return [(name, step) for name, step in steps if step and getattr(settings, name)]


def _width_step(language: str) -> Step:
    if is_chinese(language):
        return normalize.chinese_width
    if base_language(language) == "ja":
        return normalize.narrow_words
    return normalize.narrow_everything
