"""The files of a run: what resumes it, its curves, and its best model."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from torch import Tensor

from nmt.checkpoint.stored_model import MANIFEST, WEIGHTS
from nmt.checkpoint.tensors import load_tensors, save_tensors
from nmt.config.load import flatten
from nmt.config.schema import BUDGET_KEYS, FILE_KEYS, Config
from nmt.errors import UserError
from nmt.evaluation.systems import CURVES
from nmt.files.atomic import write_text
from nmt.files.stored import check_format, damaged, file_digest
from nmt.training.position import Position

FORMAT = 1
STATE = "resume.safetensors"

_BUDGET = [f"train.{key}" for key in BUDGET_KEYS]
_MAY_CHANGE = {*_BUDGET, "train.device", "train.threads"}


class Saved(NamedTuple):
    position: Position
    tensors: dict[str, Tensor]


class RunFolder:
    def __init__(self, path: Path, config: Config, fingerprint: Mapping[str, str]) -> None:
        self.path = path
        self.settings = flatten(config.portable().model_dump(mode="json"))
        files = {key: _digest(path) for key, path in config.local_files().items()}
        self.fingerprint = {**fingerprint, **files}

    def save(self, position: Position, tensors: Mapping[str, Tensor]) -> None:
        notes = {
            "format": FORMAT,
            "settings": self.settings,
            "fingerprint": self.fingerprint,
            "position": asdict(position),
        }
        save_tensors(self.path / STATE, tensors, notes)
        with suppress(UserError):  # a viewer may hold the file, and the next save writes it all
            self.write_curves(position)

    def write_curves(self, position: Position) -> None:
        write_text(
            self.path / CURVES, "".join(f"{json.dumps(point)}\n" for point in position.curves)
        )

    def load(self) -> Saved | None:
        """The run so far, if there is one. Refuses to mix it with other settings or data."""
        if not (self.path / STATE).exists():
            if (self.path / MANIFEST).exists():
                raise UserError(
                    f"{self.path} holds a model but no {STATE}, so its run cannot be resumed, and "
                    "a new one would overwrite the model. Choose another --out."
                )
            return None
        tensors, notes = load_tensors(self.path / STATE)
        try:
            check_format(self.path / STATE, notes["format"], FORMAT)
            position = Position(**notes["position"])
            if position == Position() and not any(self.path.glob(f"*/{STATE}")):
                return None  # it stopped before even its reverse model had learnt anything
            self._refuse_changes(notes["settings"], notes["fingerprint"])
        except (LookupError, TypeError) as error:
            raise damaged(self.path / STATE) from error
        if self._has_larger_budget(notes["settings"]) and position.last_step is not None:
            position.last_step, position.stale_validations = None, 0
        return Saved(position, tensors)

    def _refuse_changes(self, settings: dict[str, Any], fingerprint: dict[str, str]) -> None:
        # A key that is newer than the run had its default. A file may move, or change its name.
        settings = flatten(Config().model_dump(mode="json")) | settings
        files = sorted(set(FILE_KEYS) & fingerprint.keys() & self.fingerprint.keys())
        changes = [
            f"{key} was {json.dumps(value)} and is now {json.dumps(self.settings[key])}"
            for key, value in settings.items()
            if key not in (*_MAY_CHANGE, *files) and value != self.settings[key]
        ]
        changes += [
            f"the {name} data has changed"
            for name in ("train", "dev", "test", "dictionary", *files)
            if fingerprint.get(name) != self.fingerprint.get(name)
        ]
        if changes:
            raise UserError(
                f"The run in {self.path} cannot be resumed: {'; '.join(changes)}. "
                "Undo that, or choose another --out."
            )

    def _has_larger_budget(self, before: dict[str, Any]) -> bool:
        return any((self.settings[key] or 0) > (before[key] or 0) for key in _BUDGET)


def _digest(path: Path) -> str:
    """Of a file, or of the weights in a model's folder."""
    file = path / WEIGHTS if path.is_dir() else path
    if not file.is_file():  # whoever reads it says what is wrong
        return path.name
    return file_digest(file)
