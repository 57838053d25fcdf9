"""A run from start to report. The same call again resumes it."""

import time
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import torch

from nmt.checkpoint.model_folder import new_model
from nmt.config.schema import Config
from nmt.corpus.mixing import mix
from nmt.corpus.prepare import fingerprint, input_files, prepare
from nmt.corpus.prepared import EncodedPairs, PreparedData
from nmt.errors import UserError
from nmt.fast.workers import torch_threads
from nmt.files.folders import owned_folder
from nmt.files.stored import damaged
from nmt.model.hardware import explain_out_of_memory, pick_device
from nmt.training import back_translation, schedule, start
from nmt.training.learner import Learner
from nmt.training.lessons import make_feed
from nmt.training.loop import Loop, Observer
from nmt.training.position import Position
from nmt.training.report import Report, stored_report, write_report
from nmt.training.run_folder import STATE, RunFolder, Saved
from nmt.training.team import Team, join_team

DATA_FOLDER = "data"


def train(
    config: Config,
    out: Path,
    observer: Observer,
    data: PreparedData | None = None,
    inputs: Iterable[Path] = (),
) -> Report | None:
    """Train on `data`, or else on the config's corpora. Only a team's leader gets the report."""
    device = pick_device(config.train.device)
    with (
        torch_threads(1),
        join_team(device) as team,
        explain_out_of_memory("Lower train.batch_tokens or model.hidden_size, in a new --out."),
    ):
        return _Trainer(device, team, observer).train(config, out, data, inputs)


@dataclass(frozen=True)
class _Trainer:
    device: torch.device
    team: Team
    observer: Observer

    def train(
        self, config: Config, out: Path, data: PreparedData | None, inputs: Iterable[Path]
    ) -> Report | None:
        config, pipeline = start.following_init(config)
        if data:
            encoding = config.data.encoding or data.settings.encoding  # for untranslated text
            settings = data.settings.model_copy(update={"encoding": encoding})
            config = config.model_copy(update={"data": settings})
        digests = data.fingerprint if data else fingerprint(config.data, pipeline)
        folder = RunFolder(out, config, digests)
        inputs = [*inputs, *input_files(config.data), *config.local_files().values()]
        with ExitStack() as held:

            def open_run() -> Saved:
                held.enter_context(owned_folder(out, "run", inputs))
                saved = folder.load()
                if not data:
                    prepared = prepare(
                        config.data, out / DATA_FOLDER, config.train.threads, pipeline
                    )
                    if not saved:
                        self.observer.prepared(prepared)
                return saved or Saved(Position(), {})

            saved = self.team.done_by_leader(open_run)
            data = data or PreparedData.load(out / DATA_FOLDER)
            _refuse_unscorable(data)
            pairs = data.train
            if config.mono.back_translates:
                pairs = self._with_synthetic(config, data, folder, saved.position)
            return self._fit(config, data, pairs, folder, saved)

    def _with_synthetic(
        self, config: Config, data: PreparedData, folder: RunFolder, position: Position
    ) -> EncodedPairs:
        out, team = folder.path, self.team
        if not position.reverse_steps:
            rounds = back_translation.texts_to_translate(config, data)
            self._rehearse(config, data)
            reverse_config = back_translation.reverse_config(config, data.folder)
            if team.leads:
                folder.save(position, {})  # so that the reverse model is not taken for another's
                self.observer.started("The reverse model comes first.")
            reverse = self.train(reverse_config, out / back_translation.REVERSE, None, ())

            def synthesise() -> tuple[int, float]:
                assert reverse
                began = time.perf_counter()
                back_translation.back_translate(config, rounds, data, out)
                return reverse["steps"], reverse["seconds"] + time.perf_counter() - began

            position.reverse_steps, position.reverse_seconds = team.done_by_leader(synthesise)
            if team.leads:
                folder.save(position, {})
        synthetic = PreparedData.load(out / back_translation.SYNTHETIC)
        return mix(data.train, synthetic.train, config.mono.ratio)

    def _rehearse(self, config: Config, data: PreparedData) -> None:
        """Read what only the forward model needs, so that a mistake costs no reverse model."""
        if config.mono.source or config.augment.synonyms != "corpus":
            make_feed(config, data, data.train, self.team)
        if config.train.init or config.model.contextual:
            start.first_model(config, data)

    def _fit(
        self,
        config: Config,
        data: PreparedData,
        pairs: EncodedPairs,
        folder: RunFolder,
        saved: Saved,
    ) -> Report | None:
        position, leads = saved.position, self.team.leads
        feed = make_feed(config, data, pairs, self.team)
        learner = self._learner(config, data, pairs, folder, saved)
        loop = Loop(config, data, pairs, feed, learner, position, folder, self.observer)
        hardware = _describe(learner)
        if leads and position.step:
            loop.save_model_if_best()
            folder.write_curves(position)
        if not schedule.is_over(config.train, position):
            if leads:
                doing = f"Resuming at step {position.step:,}" if position.step else "Training"
                self.observer.started(f"{doing} on {hardware}. Ctrl-C saves and stops.")
            with torch_threads(learner.own_threads):
                loop.run()
        if not leads:
            return None
        if position.validated_step < position.step:  # the budget was lowered to what is spent
            loop.validate()
        return stored_report(folder.path, position) or write_report(
            folder.path, config, data, position, hardware
        )

    def _learner(
        self,
        config: Config,
        data: PreparedData,
        pairs: EncodedPairs,
        folder: RunFolder,
        saved: Saved,
    ) -> Learner:
        resumes = saved.position.step > 0
        if resumes:
            model = new_model(config.model, data.pipeline, folder.path)
        else:
            model = start.first_model(config, data)
        rates = start.table_rates(config)
        learner = Learner(
            model.to(self.device), pairs, config.train, self.team, config.consistency, rates
        )
        if resumes:
            try:
                for name, tensor in learner.state.items():
                    tensor.copy_(saved.tensors.pop(name))
            except (KeyError, RuntimeError) as error:
                raise damaged(folder.path / STATE) from error
        return learner


def _refuse_unscorable(data: PreparedData) -> None:
    for split, size in data.summary.sizes.items():
        if size == 0:
            raise UserError(f"There are no {split} pairs. Give a larger corpus, or --{split}.")


def _describe(learner: Learner) -> str:
    device, processes = learner.model.device, learner.team.size
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else device.type
    parts = [name, learner.precision]
    parts += [f"{learner.threads} threads"] * (device.type == "cpu" and learner.threads > 1)
    parts += [f"{processes} processes"] * (processes > 1)
    return ", ".join(parts)
