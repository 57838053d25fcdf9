"""Settings for getting more from little data: untranslated text, and consistency training."""

from typing import Literal

from pydantic import Field

from nmt.config.base import Settings


class MonoSettings(Settings):
    source: str | None = None
    target: str | None = None
    decoding: Literal["beam", "sample"] = "beam"
    samples: int = Field(default=4, ge=1, le=100)
    round_trips: int = Field(default=0, ge=0, le=100)
    ratio: float = Field(default=4.0, gt=0)
    reverse_share: float = Field(default=0.3, gt=0, le=0.8)

    @property
    def back_translates(self) -> bool:
        return self.target is not None or self.round_trips > 0


class ConsistencySettings(Settings):
    method: Literal["none", "rdrop", "uda", "mixup", "mixmatch"] = "none"
    weight: float = Field(default=1.0, gt=0)
    temperature: float = Field(default=0.5, gt=0, le=1)
    confidence: float = Field(default=0.5, ge=0, lt=1)
    mixing: float = Field(default=0.2, gt=0)
    annealing: Literal["none", "linear", "log", "exp"] = "none"

    @property
    def is_on(self) -> bool:
        return self.method != "none" or self.annealing != "none"

    @property
    def needs_untranslated(self) -> bool:
        return self.method in ("uda", "mixmatch")
