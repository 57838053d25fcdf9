"""How the user wants text translated. Making a request checks it, with no model loaded yet."""

from dataclasses import dataclass
from typing import Any, Literal

from nmt.errors import UserError
from nmt.limits import MAX_BEAM

MAX_LENGTH_PENALTY = 10


@dataclass(frozen=True)
class Request:
    beam: int = 5
    nbest: int = 1
    length_penalty: float = 1.0
    exact: bool = False
    split: bool = True
    glossary: Any = None  # a Glossary
    glossary_mode: Literal["strict", "hints"] = "strict"
    alignments: bool = False
    sample_seed: int | None = None  # draws a translation at random, in place of the beam

    def __post_init__(self) -> None:
        if not 1 <= self.beam <= MAX_BEAM:
            raise UserError(f"The beam must be from 1 to {MAX_BEAM}, not {self.beam}.")
        if not 1 <= self.nbest <= self.beam:
            raise UserError(
                f"nbest must be from 1 to the beam, which is {self.beam}, not {self.nbest}. "
                "Lower nbest, or widen the beam."
            )
        if not 0 <= self.length_penalty <= MAX_LENGTH_PENALTY:
            raise UserError(
                f"The length penalty must be from 0 to {MAX_LENGTH_PENALTY}, "
                f"not {self.length_penalty}."
            )
        if self.sample_seed is not None and self.sample_seed < 0:
            raise UserError(f"The sampling seed must be 0 or more, not {self.sample_seed}.")
        if self.sample_seed is not None and self.nbest > 1:
            raise UserError("Sampling gives one translation. For more, sample with other seeds.")
        if self.glossary_mode not in ("strict", "hints"):
            raise UserError(f"The glossary mode is strict or hints, not {self.glossary_mode!r}.")
