"""How far a run has come. With the optimiser's tensors, this is all that resuming needs."""

from dataclasses import dataclass, field


@dataclass
class Position:
    step: int = 0
    epoch: int = 0
    batch: int = 0  # the next one in the epoch
    epochs: float = 0.0
    seconds: float = 0.0  # of training and validation
    pairs: int = 0
    tokens: int = 0

    # What back-translation took of the budget, once it is done.
    reverse_steps: int = 0
    reverse_seconds: float = 0.0

    best_bleu: float = -1.0
    best_step: int = 0
    validated_step: int = 0
    stale_validations: int = 0
    last_step: int | None = None  # set by early stopping

    # Sums since the last point of the curves: the smoothed loss, the plain loss and the tokens.
    recent: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    curves: list[dict[str, float]] = field(default_factory=list)
