"""The files of a run: what resumes it, its curves, and its best model."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from torch import Tensor

from nmt.checkpoint.model_folder import MANIFEST
from nmt.checkpoint.tensors import check_format, damaged, load_tensors, save_tensors
from nmt.config.load import flatten
from nmt.config.schema import BUDGET_KEYS, Config
from nmt.errors import UserError
from nmt.files.atomic import write_text
from nmt.training.position import Position

FORMAT = 1
STATE = "resume.safetensors"
CURVES = "curves.jsonl"

_BUDGET = [f"train.{key}" for key in BUDGET_KEYS]
_MAY_CHANGE = {*_BUDGET, "train.device", "train.threads"}


class Saved(NamedTuple):
    position: Position
    tensors: dict[str, Tensor]


class RunFolder:
    def __init__(self, path: Path, config: Config, fingerprint: Mapping[str, str]) -> None:
        self.path = path
        portable = config.model_copy(update={"data": config.data.portable()})
        self.settings = flatten(portable.model_dump(mode="json"))
        self.fingerprint = fingerprint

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
            self._refuse_changes(notes["settings"], notes["fingerprint"])
            position = Position(**notes["position"])
        except (LookupError, TypeError) as error:
            raise damaged(self.path / STATE) from error
        if self._has_larger_budget(notes["settings"]) and position.last_step is not None:
            position.last_step, position.stale_validations = None, 0
        return Saved(position, tensors)

    def _refuse_changes(self, settings: dict[str, Any], fingerprint: dict[str, str]) -> None:
        changes = [
            f"{key} was {json.dumps(value)} and is now {json.dumps(self.settings[key])}"
            for key, value in settings.items()
            if key not in _MAY_CHANGE and value != self.settings[key]
        ]
        changes += [
            f"the {split} data has changed"
            for split in ("train", "dev", "test")
            if fingerprint[split] != self.fingerprint[split]
        ]
        if changes:
            raise UserError(
                f"The run in {self.path} cannot be resumed: {'; '.join(changes)}. "
                "Undo that, or choose another --out."
            )

    def _has_larger_budget(self, before: dict[str, Any]) -> bool:
        return any((self.settings[key] or 0) > (before[key] or 0) for key in _BUDGET)
