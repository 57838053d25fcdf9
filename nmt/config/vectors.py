"""Settings for starting the embeddings from word vectors."""

from typing import Self

from pydantic import Field, model_validator

from nmt.config.base import Settings


class VectorSettings(Settings):
    # Each is a vector file, or the name or folder of a Hugging Face model.
    source: str | None = Field(default=None, min_length=1)
    target: str | None = Field(default=None, min_length=1)
    freeze: bool = False
    rate: float = Field(default=0.3, gt=0, le=1)

    @model_validator(mode="after")
    def _freeze_only_vectors(self) -> Self:
        if self.freeze and not (self.source or self.target):
            raise ValueError("freeze needs vectors.source or vectors.target")
        return self
