"""The cleaning steps for one side of a corpus, by name and in order."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from nmt.config.data import CleanSettings
from nmt.languages import base_language, is_chinese, is_simplified_chinese
from nmt.text import normalize, width
from nmt.text.markup import strip_markup
from nmt.text.normalize import Step
from nmt.text.presegmented import join_if_segmented, join_words
from nmt.text.sound_tags import strip_sound_tags

_KEEP_WORDS = {"control", "traditional", "spaces", "segmented", "width", "lowercase"}


class Cleaner:
    def __init__(
        self, settings: CleanSettings, language: str, is_source: bool, segmented: bool = False
    ) -> None:
        """`segmented` says that every line has spaces between words; otherwise each is judged."""
        self._arguments = settings, language, is_source, segmented
        self.language, self.segmented = language, segmented
        self.default_steps = _default_steps(settings, language, segmented)

    def __reduce__(self) -> tuple[type, tuple[CleanSettings, str, bool, bool]]:
        return Cleaner, self._arguments

    @cached_property
    def optional_steps(self) -> list[tuple[str, Step]]:
        """Made on first use, so that training from prepared data needs none of their libraries."""
        settings, language, is_source, _ = self._arguments
        if not settings.has_optional_steps:
            return []
        from nmt.text.optional import optional_steps

        return optional_steps(settings, language, is_source)

    @cached_property
    def steps(self) -> list[tuple[str, Step]]:
        return self.default_steps + self.optional_steps

    def for_segmented(self) -> "Cleaner":
        return Cleaner(*self._arguments[:3], segmented=True)

    def __call__(self, text: str) -> str:
        return run_steps(self.steps, text)

    def keeping_words(self, text: str) -> str:
        """Clean with only the steps that remove nothing visible."""
        return run_steps([step for step in self.steps if step[0] in _KEEP_WORDS], text)


def run_steps(
    steps: Sequence[tuple[str, Step]], text: str, changes: Counter[str] | None = None
) -> str:
    """The cleaned text. `changes` counts the steps that altered it."""
    text = normalize.one_line(text)
    for name, step in steps:
        before, text = text, step(text)
        if changes is not None and text != before:
            changes[name] += 1
    return text


def _default_steps(
    settings: CleanSettings, language: str, segmented: bool
) -> list[tuple[str, Step]]:
    join = join_words if segmented else join_if_segmented
    steps: list[tuple[str, Step | None]] = [
        ("markup", strip_markup),
        ("control", normalize.strip_control),
        ("traditional", normalize.simplify if is_simplified_chinese(language) else None),
        ("sound_tags", strip_sound_tags),
        ("spaces", normalize.collapse_spaces),
        ("segmented", join if is_chinese(language) else None),
        ("width", _width_step(language)),
    ]
    return [(name, step) for name, step in steps if step and getattr(settings, name)]


def _width_step(language: str) -> Step:
    if is_chinese(language):
        return width.chinese_width
    if base_language(language) == "ja":
        return width.narrow_words
    return width.narrow_everything
