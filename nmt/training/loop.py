"""The training loop: steps, the curves, validation and saving, until the budget is spent."""

import math
import time
from collections.abc import Iterable
from typing import NamedTuple, Protocol

import torch

from nmt.checkpoint.model_folder import as_stored, save_model
from nmt.config.schema import Config
from nmt.corpus.prepared import PreparedData
from nmt.errors import UserError
from nmt.evaluation.metrics import Scorer
from nmt.training import schedule
from nmt.training.feed import Delivery
from nmt.training.interruption import deferred_interruption
from nmt.training.learner import Learner
from nmt.training.position import Position
from nmt.training.run_folder import RunFolder
from nmt.translator import Translator

_CURVE_STEPS = 20
_SAVE_SECONDS = 10.0
# A large model, or a slow disk, saves less often, so that saving takes at most this share.
_SAVING_SHARE = 0.04
_SAMPLES = 3


class Validation(NamedTuple):
    bleu: float
    samples: list[tuple[str, str]]  # sources and their translations


class Observer(Protocol):
    """Whoever shows a run's progress."""

    def prepared(self, data: PreparedData) -> None: ...
    def started(self, description: str) -> None: ...
    def stepped(self, position: Position, spent: float) -> None: ...
    def validated(self, position: Position, validation: Validation) -> None: ...


class Loop:
    def __init__(
        self,
        config: Config,
        data: PreparedData,
        learner: Learner,
        position: Position,
        folder: RunFolder,
        observer: Observer,
    ) -> None:
        self.config, self.settings, self.data = config, config.train, data
        self.learner, self.team, self.position = learner, learner.team, position
        self.folder, self.observer = folder, observer
        # Kept on the device, so that no step waits for it.
        self.losses = torch.tensor(position.recent[:2], device=learner.model.device)
        self.scorer = Scorer([data.dev.references], data.settings.tgt)
        self.next_save = position.seconds + _SAVE_SECONDS

    def run(self, deliveries: Iterable[Delivery]) -> None:
        """Raises KeyboardInterrupt, once the run is saved, if it was asked to stop."""
        position, settings = self.position, self.settings
        with deferred_interruption() as requests_to_stop:
            began = time.perf_counter() - position.seconds
            for delivery in deliveries:
                self._step(delivery)
                position.seconds = time.perf_counter() - began
                # If several processes train, all must agree on when to stop.
                position.seconds, interrupted = self.team.from_leader(
                    (position.seconds, bool(requests_to_stop))
                )
                is_over = schedule.is_over(settings, position)
                if self.team.leads:
                    self._between_steps(is_over, interrupted)
                position.last_step = self.team.from_leader(position.last_step)
                if is_over:
                    return
                if interrupted:
                    raise KeyboardInterrupt

    def _step(self, delivery: Delivery) -> None:
        position = self.position
        self.pace = schedule.pace(self.config, position)
        position.step += 1
        self.losses += self.learner.learn(delivery, position.step, self.pace)
        passed, position.batch = divmod(delivery.number + 1, delivery.batches_in_epoch)
        position.epoch = delivery.epoch + passed
        position.epochs = position.epoch + position.batch / delivery.batches_in_epoch
        position.pairs += delivery.pairs
        position.tokens += delivery.tokens
        position.recent[2] += delivery.tokens

    def _between_steps(self, is_over: bool, interrupted: bool) -> None:
        position = self.position
        validates = is_over or position.step % self.settings.validate_every == 0
        if validates or position.step % _CURVE_STEPS == 0:
            self._add_point()
        if validates:
            self.validate()
        elif interrupted or position.seconds >= self.next_save:
            self._save()
        self.observer.stepped(position, schedule.spent(self.settings, position))

    def _add_point(self) -> None:
        position = self.position
        smoothed, plain = (total / position.recent[2] for total in self.losses.tolist())
        if not math.isfinite(smoothed):
            raise self._diverged()
        position.curves.append(
            {
                "step": position.step,
                "epoch": round(position.epochs, 3),
                "seconds": round(position.seconds, 2),
                "learning_rate": self.pace.rate,
                "loss": round(smoothed, 4),
                "perplexity": round(math.exp(min(plain, 30)), 3),
            }
        )
        self.losses.zero_()
        position.recent[2] = 0

    def validate(self) -> None:
        position, settings, dev = self.position, self.settings, self.data.dev
        if not self.learner.is_finite():
            raise self._diverged()
        model = as_stored(self.learner.kept)
        translator = Translator(model, self.data.pipeline, "auto", settings.threads, settings.fast)
        texts = [each.text for each in translator.translate_encoded(dev.lines, beam=1)]
        bleu = self.scorer.bleu(texts)

        position.validated_step = position.step
        position.curves.append({"step": position.step, "dev_bleu": bleu})
        position.stale_validations = (
            0 if bleu > position.best_bleu else position.stale_validations + 1
        )
        # Of equals the later is kept: a dev set too small to score must not undo the training.
        if bleu >= position.best_bleu:
            position.best_bleu, position.best_step = bleu, position.step
        if position.stale_validations >= settings.patience and position.last_step is None:
            # Early stopping, after one more stretch in which the learning rate decays.
            position.last_step = position.step + settings.validate_every
        self._save()
        spacing = -(-len(texts) // _SAMPLES)
        samples = list(zip(dev.sources, texts, strict=True))[::spacing]
        self.observer.validated(position, Validation(bleu, samples))

    def _save(self) -> None:
        position, began = self.position, time.perf_counter()
        position.recent[:2] = self.losses.tolist()
        if not (math.isfinite(position.recent[0]) and self.learner.is_finite()):
            raise self._diverged()
        self.folder.save(position, self.learner.state)
        self.save_model_if_best()
        pause = max(_SAVE_SECONDS, (time.perf_counter() - began) / _SAVING_SHARE)
        self.next_save = position.seconds + pause

    def save_model_if_best(self) -> None:
        """After the state, which can write the model again if a kill comes between the two."""
        if self.position.best_step in (0, self.position.step):
            save_model(self.folder.path, self.learner.kept, self.data.pipeline)

    def _diverged(self) -> UserError:
        return UserError(
            f"The loss or the weights are no longer finite at step {self.position.step}. What "
            f"{self.folder.path} held is unchanged. Lower train.learning_rate, in a new --out."
        )
