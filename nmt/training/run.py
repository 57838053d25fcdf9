"""A run from start to report. The same call again resumes it."""

import time
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch.utils.data import Dataset

from nmt.checkpoint.model_folder import new_model
from nmt.config.schema import Config
from nmt.corpus.mixing import mix
from nmt.corpus.prepare import fingerprint, input_files, prepare
from nmt.corpus.prepared import EncodedPairs, PreparedData
from nmt.errors import UserError
from nmt.fast.workers import torch_threads
from nmt.files.folders import owned_folder
from nmt.files.stored import damaged
from nmt.machine import explain_out_of_memory
from nmt.model.hardware import pick_device
from nmt.model.seq2seq import Seq2Seq
from nmt.training import back_translation, schedule, start
from nmt.training.backend import Backend
from nmt.training.feed import deliver
from nmt.training.learner import Learner
from nmt.training.loop import Loop, Observer
from nmt.training.position import Position
from nmt.training.recipes import RecipeLearner, feed_maker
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
                nonlocal data
                held.enter_context(owned_folder(out, "run", inputs))
                saved = folder.load()
                if not data:
                    threads = config.train.threads
                    data = prepare(config.data, out / DATA_FOLDER, threads, pipeline, digests)
                    if not saved:
                        self.observer.prepared(data)
                return saved or Saved(Position(), {})

            saved = self.team.done_by_leader(open_run)
            data = data or PreparedData.load(out / DATA_FOLDER)  # what the leader prepared
            _refuse_unscorable(data)
            # Both come before any reverse model, so that a mistake in them costs no training.
            make_feed = feed_maker(config, data, self.team)
            if saved.position.step:
                model = new_model(config.model, data.pipeline, out)
            else:
                model = start.first_model(config, data)
            pairs = data.train
            if config.mono.back_translates:
                pairs = self._with_synthetic(config, data, folder, saved.position)
            return self._fit(config, data, pairs, make_feed(pairs), model, folder, saved)

    def _with_synthetic(
        self, config: Config, data: PreparedData, folder: RunFolder, position: Position
    ) -> EncodedPairs:
        out, team = folder.path, self.team
        if not position.reverse_steps:
            rounds = back_translation.texts_to_translate(config, data)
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

    def _fit(
        self,
        config: Config,
        data: PreparedData,
        pairs: EncodedPairs,
        feed: Dataset,
        model: Seq2Seq,
        folder: RunFolder,
        saved: Saved,
    ) -> Report | None:
        position, leads = saved.position, self.team.leads
        backend = Backend(config, self.device, self.team)
        learner = RecipeLearner(config, model.to(self.device), pairs, backend)
        if position.step:
            _restore(learner, saved, folder)
        loop = Loop(config, data, learner, position, folder, self.observer)
        hardware = backend.describe()
        if leads and position.step:
            loop.save_model_if_best()
            folder.write_curves(position)
        if not schedule.is_over(config.train, position):
            if leads:
                doing = f"Resuming at step {position.step:,}" if position.step else "Training"
                self.observer.started(f"{doing} on {hardware}. Ctrl-C saves and stops.")
            deliveries = partial(deliver, feed, pairs, config.train, position)
            with torch_threads(backend.own_threads):
                # Load or compile the kernels before the clock starts.
                learner.gradients(next(deliveries(torch.device("cpu"))).batch, (0,))
                loop.run(deliveries(self.device))
        if not leads:
            return None
        if position.validated_step < position.step:  # the budget was lowered to what is spent
            loop.validate()
        return stored_report(folder.path, position) or write_report(
            folder.path, config, data, position, hardware
        )


def _restore(learner: Learner, saved: Saved, folder: RunFolder) -> None:
    try:
        for name, tensor in learner.state.items():
            tensor.copy_(saved.tensors.pop(name))
    except (KeyError, RuntimeError) as error:
        raise damaged(folder.path / STATE) from error


def _refuse_unscorable(data: PreparedData) -> None:
    for split, size in data.summary.sizes.items():
        if size == 0:
            raise UserError(f"There are no {split} pairs. Give a larger corpus, or --{split}.")
