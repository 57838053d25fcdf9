"""Settings for the noise that is put on training pairs."""

from typing import Literal, get_args

from pydantic import Field

from nmt.config.base import Settings

Operation = Literal["replace", "insert", "swap", "delete"]


class AugmentSettings(Settings):
    """A strength of 0 switches a method off."""

    eda: float = Field(default=0, ge=0, le=1)
    eda_operations: tuple[Operation, ...] = Field(default=get_args(Operation), min_length=1)
    synonyms: str = Field(default="corpus", min_length=1)
    tfidf: float = Field(default=0, ge=0, le=1)
    word_dropout: float = Field(default=0, ge=0, le=1)
    bpe_dropout: float = Field(default=0, ge=0, le=1)

    @property
    def changes_words(self) -> bool:
        return bool(self.eda or self.tfidf or self.word_dropout)

    @property
    def is_on(self) -> bool:
        return self.changes_words or bool(self.bpe_dropout)
