"""The learning rate and the regularisation, fitted to the budget."""

import math
from typing import NamedTuple

from nmt.config.schema import Config, TrainSettings
from nmt.training.position import Position

DEFAULT_EPOCHS = 20
_DECAY_SHARE = 0.6
_FEW_PASSES = 8
_MOST_DOUBLINGS = 3


class Pace(NamedTuple):
    rate: float
    dropout: float
    weight_decay: float
    spent: float


def pace(config: Config, position: Position) -> Pace:
    settings = config.train
    return Pace(
        learning_rate(settings, position),
        *regularisation(config, position),
        spent(settings, position),
    )


def spent(settings: TrainSettings, position: Position) -> float:
    """The share of the budget that is used. Of several budgets, the first to run out counts."""
    budgets = [
        (position.seconds / 60, settings.minutes, position.reverse_seconds / 60),
        (position.step, settings.steps, position.reverse_steps),
        (position.epochs, settings.epochs, 0),
    ]
    shares = [used / max(budget - taken, 1e-9) for used, budget, taken in budgets if budget]
    return max(shares, default=position.epochs / DEFAULT_EPOCHS)


def is_over(settings: TrainSettings, position: Position) -> bool:
    stopped = position.last_step is not None and position.step >= position.last_step
    return position.step > 0 and (stopped or spent(settings, position) >= 1)


def learning_rate(settings: TrainSettings, position: Position) -> float:
    """Up over the warm-up, level, and down to zero at the end of the budget."""
    factors = [
        1.0,
        (position.step + 1) / (settings.warmup_steps + 1),
        max(1 - spent(settings, position), 0) / _DECAY_SHARE,
    ]
    if position.last_step is not None:
        # A model gains much from the decay, so a run that stops early still gets a short one.
        factors.append((position.last_step - position.step) / settings.validate_every)
    return settings.learning_rate * min(factors)


def regularisation(config: Config, position: Position) -> tuple[float, float]:
    """The dropout and the weight decay.

    The more passes the budget allows over the corpus, the better a model could learn it by heart,
    so both grow with that number, unless the config fixes them.
    """
    passes = position.epochs / (spent(config.train, position) or 1)
    doublings = min(math.log2(max(passes / _FEW_PASSES, 1)), _MOST_DOUBLINGS)
    dropout, decay = config.model.dropout, config.train.weight_decay
    dropout = 0.3 + 0.07 * doublings if dropout is None else dropout
    decay = 0.05 * 2**doublings if decay is None else decay
    # Data that is still new cannot be overfitted, so dropout starts at nothing.
    ramp = config.train.dropout_ramp_epochs
    return dropout * (position.epoch / ramp if position.epoch < ramp else 1), decay
