"""Settings for reading, cleaning and encoding a corpus."""

from typing import Annotated, Literal

from pydantic import Field

from nmt.config.base import Settings

LANGUAGE_CODE = r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*$"

Units = Literal["bpe", "unigram", "words", "characters", "hybrid"]
SegmenterName = Literal["jieba", "forward", "backward", "bidirectional", "thulac", "none"]
UNIT_KEYS = "source_units", "target_units", "min_count", "segmenter", "dictionary"
FILTERS = "empty", "copies", "script", "length_ratio", "held_out", "duplicates"


class CleanSettings(Settings):
    """One switch for each cleaning step."""

    # These rewrite a sentence and keep its meaning.
    markup: bool = True
    control: bool = True
    traditional: bool = True
    sound_tags: bool = True
    spaces: bool = True
    segmented: bool = True
    width: bool = True

    # These drop a training pair.
    empty: bool = True
    copies: bool = True
    script: bool = True
    length_ratio: bool = True
    held_out: bool = True
    duplicates: bool = True

    # These lose information, on both sides.
    variants: tuple[tuple[Annotated[str, Field(min_length=1)], str], ...] = ()
    contractions: bool = False
    spelling: bool = False
    dates: bool = False
    numbers: bool = False
    lowercase: bool = False

    # These would spoil a translation, so they touch the source alone.
    remove_stop_words: bool = False
    lemmatize: bool = False
    stem: bool = False
    remove_digits: bool = False
    remove_punctuation: bool = False

    @property
    def has_optional_steps(self) -> bool:
        fields = type(self).model_fields
        return any(getattr(self, name) for name, field in fields.items() if not field.default)


class DataSettings(Settings):
    src: str = Field(default="en", pattern=LANGUAGE_CODE)
    tgt: str = Field(default="zh", pattern=LANGUAGE_CODE)
    train: tuple[str, ...] = ()
    dev: str | None = None
    test: str | None = None
    encoding: str | None = None
    columns: str | None = None
    vocab_size: int = Field(default=4000, ge=300, le=200_000)
    max_length: int = Field(default=100, ge=4)
    max_dropped: float = Field(default=0.5, ge=0, le=1)
    clean: CleanSettings = CleanSettings()
    source_units: Units = "bpe"
    target_units: Units = "bpe"
    min_count: int = Field(default=2, ge=1)
    segmenter: SegmenterName = "jieba"
    dictionary: str | None = Field(default=None, min_length=1)

    def portable(self) -> "DataSettings":
        """These settings without the files' paths, which mean nothing on another machine."""
        return self.model_copy(update={"train": (), "dev": None, "test": None, "dictionary": None})
