"""A model folder: the text pipeline, the network's shape, and its weights."""

import copy
import json
from pathlib import Path, PureWindowsPath

import torch

from nmt.checkpoint.stored_model import (
    FORMAT,
    FROZEN_ENCODER,
    MANIFEST,
    WEIGHTS,
    StoredModel,
    misfit,
    read_model,
)
from nmt.checkpoint.tensors import save_tensors
from nmt.config.schema import ModelSettings
from nmt.files.atomic import write_text
from nmt.model.optional.contextual import ContextualEmbedding
from nmt.model.seq2seq import Seq2Seq
from nmt.text.pipeline import Pipeline


def new_model(settings: ModelSettings, pipeline: Pipeline, folder: Path | None = None) -> Seq2Seq:
    """With random weights. A frozen encoder comes from `folder`, if that holds one."""
    model = Seq2Seq(settings, pipeline.source.vocab_size, pipeline.target.vocab_size)
    if settings.contextual is not None:
        from nmt.checkpoint.frozen_encoder import fetch_encoder, load_encoder

        decode = pipeline.source.subwords.decode
        with torch.random.fork_rng(devices=[]):  # a seed gives the same weights either way
            if folder and (folder / FROZEN_ENCODER).exists():
                frozen = load_encoder(folder / FROZEN_ENCODER, decode)
            else:
                frozen = fetch_encoder(settings.contextual, decode)
        model.encoder.embedding = ContextualEmbedding(model.encoder.embedding, frozen)
    return model


def as_stored(model: Seq2Seq) -> Seq2Seq:
    """The model as it will be once saved and loaded: its weights rounded to fp16."""
    return copy.deepcopy(model).half().float().eval().requires_grad_(False)


def save_model(folder: Path, model: Seq2Seq, pipeline: Pipeline) -> None:
    pipeline.save(folder)
    settings = model.settings.model_dump()
    if isinstance(model.encoder.embedding, ContextualEmbedding):
        from nmt.checkpoint.frozen_encoder import save_encoder

        save_encoder(folder / FROZEN_ENCODER, model.encoder.embedding.frozen)
        settings["contextual"] = PureWindowsPath(settings["contextual"]).name
    save_tensors(folder / WEIGHTS, {name: x.half() for name, x in model.state_dict().items()})
    # Written last, so a folder that has a manifest is whole.
    manifest = {"format": FORMAT, "model": settings}
    write_text(folder / MANIFEST, json.dumps(manifest, indent=2) + "\n")


def load_model(folder: Path) -> tuple[Seq2Seq, Pipeline]:
    stored = read_model(folder)
    return network_of(stored), stored.pipeline


def network_of(stored: StoredModel) -> Seq2Seq:
    try:
        with torch.random.fork_rng(devices=[]):  # the caller's random numbers are not ours to use
            model = new_model(stored.settings, stored.pipeline, stored.folder)
        model.load_state_dict({name: torch.from_numpy(x) for name, x in stored.weights.items()})
    except RuntimeError as error:
        raise misfit(stored.folder) from error
    return model.eval().requires_grad_(False)
