"""A model folder's files, read and checked without torch."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nmt.checkpoint.tensors import load_arrays
from nmt.config.schema import ModelSettings
from nmt.errors import UserError
from nmt.fast.support import has_kernels, weight_shapes
from nmt.files.stored import check_format, damaged
from nmt.text.pipeline import Pipeline

FORMAT = 1
MANIFEST = "model.json"
WEIGHTS = "model.safetensors"
FROZEN_ENCODER = "contextual.safetensors"


@dataclass(frozen=True)
class StoredModel:
    folder: Path
    settings: ModelSettings
    pipeline: Pipeline
    weights: dict[str, np.ndarray]


def read_model(folder: Path) -> StoredModel:
    settings, pipeline = load_settings(folder), Pipeline.load(folder)
    arrays, _ = load_arrays(folder / WEIGHTS)
    if settings.contextual is not None and not (folder / FROZEN_ENCODER).exists():
        raise damaged(folder / FROZEN_ENCODER)
    if has_kernels(settings):
        shapes = weight_shapes(settings, pipeline.source.vocab_size, pipeline.target.vocab_size)
        if shapes != {name: array.shape for name, array in arrays.items()}:
            raise misfit(folder)
    weights = {name: array.astype(np.float32) for name, array in arrays.items()}
    return StoredModel(folder, settings, pipeline, weights)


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


def misfit(folder: Path) -> UserError:
    return UserError(
        f"{folder / WEIGHTS} does not fit the other files in its folder. "
        "Restore the folder from a copy."
    )
