"""A model folder: the text pipeline, the network's shape, and its weights."""

import copy
import json
from pathlib import Path, PureWindowsPath

import torch

from nmt.checkpoint.tensors import load_tensors, save_tensors
from nmt.config.schema import ModelSettings
from nmt.errors import UserError
from nmt.files.atomic import write_text
from nmt.files.stored import check_format, damaged
from nmt.model.optional.contextual import ContextualEmbedding
from nmt.model.seq2seq import Seq2Seq
from nmt.text.pipeline import Pipeline

FORMAT = 1
MANIFEST = "model.json"
WEIGHTS = "model.safetensors"
FROZEN_ENCODER = "contextual.safetensors"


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


def load_settings(folder: Path) -> ModelSettings:
    if not (folder / MANIFEST).is_file():
        raise UserError(
            f"{folder} holds no model: it has no {MANIFEST}. Name the --out folder of a run."
        )
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        check_format(folder / MANIFEST, manifest["format"], FORMAT)
        return ModelSettings.model_validate(manifest["model"])
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise damaged(folder / MANIFEST) from error


def load_model(folder: Path) -> tuple[Seq2Seq, Pipeline]:
    settings, pipeline = load_settings(folder), Pipeline.load(folder)
    weights, _ = load_tensors(folder / WEIGHTS)
    if settings.contextual is not None and not (folder / FROZEN_ENCODER).exists():
        raise damaged(folder / FROZEN_ENCODER)
    try:
        with torch.random.fork_rng(devices=[]):  # the caller's random numbers are not ours to use
            model = new_model(settings, pipeline, folder)
        model.load_state_dict(weights)
    except RuntimeError as error:
        raise UserError(
            f"{folder / WEIGHTS} does not fit the other files in its folder. "
            "Restore the folder from a copy."
        ) from error
    return model.eval().requires_grad_(False), pipeline
