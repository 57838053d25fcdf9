"""A run from start to report. The same call again resumes it."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import torch

from nmt.checkpoint.model_folder import new_model
from nmt.checkpoint.tensors import damaged
from nmt.config.schema import Config
from nmt.corpus.prepare import fingerprint, input_files, prepare
from nmt.corpus.prepared import PreparedData
from nmt.errors import UserError
from nmt.fast.workers import torch_threads
from nmt.files.folders import owned_folder
from nmt.model.hardware import explain_out_of_memory, pick_device, pick_threads
from nmt.training import schedule
from nmt.training.learner import Learner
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
    if data:
        config = config.model_copy(update={"data": data.settings})
    folder = RunFolder(out, config, data.fingerprint if data else fingerprint(config.data))
    inputs = [*inputs, *input_files(config.data)]
    with (
        torch_threads(1 if config.train.fast else pick_threads(config.train.threads)),
        join_team(device) as team,
        ExitStack() as held,
        explain_out_of_memory("Lower train.batch_tokens or model.hidden_size, in a new --out."),
    ):

        def open_run() -> Saved | None:
            held.enter_context(owned_folder(out, "run", inputs))
            saved = folder.load()
            if not data:
                prepared = prepare(config.data, out / DATA_FOLDER, config.train.threads)
                if not saved:
                    observer.prepared(prepared)
            return saved

        saved = team.done_by_leader(open_run)
        data = data or PreparedData.load(out / DATA_FOLDER)
        _refuse_unscorable(data)

        position = saved.position if saved else Position()
        learner = _learner(config, data, device, team, folder, saved)
        loop = Loop(config, data, learner, position, folder, observer)
        hardware = _describe(learner)
        if team.leads and saved:
            loop.save_model_if_best()
            folder.write_curves(position)
        if not schedule.is_over(config.train, position):
            if team.leads:
                start = f"Resuming at step {position.step:,}" if saved else "Training"
                observer.started(f"{start} on {hardware}. Ctrl-C saves and stops.")
            loop.run()
        if not team.leads:
            return None
        if position.validated_step < position.step:  # the budget was lowered to what is spent
            loop.validate()
        return stored_report(out, position) or write_report(out, config, data, position, hardware)


def _refuse_unscorable(data: PreparedData) -> None:
    for split, size in data.summary.sizes.items():
        if size == 0:
            raise UserError(f"There are no {split} pairs. Give a larger corpus, or --{split}.")


def _learner(
    config: Config,
    data: PreparedData,
    device: torch.device,
    team: Team,
    folder: RunFolder,
    saved: Saved | None,
) -> Learner:
    torch.manual_seed(config.train.seed)
    model = new_model(config.model, data.pipeline).to(device)
    learner = Learner(model, data.train, config.train, team)
    if saved:
        try:
            for name, tensor in learner.optimizer.state.items():
                tensor.copy_(saved.tensors.pop(name))
        except (KeyError, RuntimeError) as error:
            raise damaged(folder.path / STATE) from error
    return learner


def _describe(learner: Learner) -> str:
    device, processes = learner.model.device, learner.team.size
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else device.type
    parts = [name, learner.precision]
    parts += [f"{learner.threads} threads"] * (device.type == "cpu" and learner.threads > 1)
    parts += [f"{processes} processes"] * (processes > 1)
    return ", ".join(parts)
