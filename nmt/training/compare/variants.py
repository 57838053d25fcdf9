"""What the user typed after --variant, as named configs."""

import re
from collections.abc import Callable, Sequence
from pathlib import PureWindowsPath
from typing import NamedTuple

from nmt.config.schema import BUDGET_KEYS, Config
from nmt.errors import UserError

BASE = "base"
DEFAULT = {"model.attention=bahdanau": "attention", "model.attention=none": "no attention"}

# Only a dotted key starts a new setting, so a value may hold spaces and backslashes.
_BETWEEN = re.compile(r"(?<![\s,;，；])[\s,;，；]++(?=\w++\.[\w.]++\s*+=)")
_SHARED = {f"train.{key}" for key in (*BUDGET_KEYS, "seed")}
_LONGEST_FOLDER = 60
_NEVER = 10**9


class Variant(NamedTuple):
    name: str
    folder: str
    config: Config


def make_variants(
    texts: Sequence[str], settle: Callable[[dict[str, str]], Config]
) -> list[Variant]:
    """`settle` gives the config with a variant's changes. A lone variant is set beside the base."""
    variants: list[Variant] = []
    for text in [BASE, *texts] if len(texts) == 1 else texts or DEFAULT:
        changes = _changes(text)
        # A run that stopped early would have had fewer updates than the others.
        config = settle({"train.patience": str(_NEVER)} | changes)
        settings = (f"{key}={PureWindowsPath(value).name}" for key, value in changes.items())
        name = (" ".join(settings) or BASE) if texts else DEFAULT[text]
        folder = re.sub(r"[^\w.=-]+", "_", name.lower())[:_LONGEST_FOLDER].rstrip(".")
        if any(folder == other.folder for other in variants):
            name, folder = f"{name} ({len(variants) + 1})", f"{folder}+{len(variants) + 1}"
        variants.append(Variant(name, folder, config))
    return variants


def with_training(config: Config, **changes: object) -> Config:
    return config.model_copy(update={"train": config.train.model_copy(update=changes)})


def _changes(text: str) -> dict[str, str]:
    changes: dict[str, str] = {}
    for setting in _BETWEEN.split(text.strip()) if text.strip() not in ("", BASE) else ():
        key, equals, value = map(str.strip, setting.partition("="))
        if not equals:
            raise UserError(
                f'--variant "{text}" needs KEY=VALUE settings, as in --variant '
                f'"model.cell=lstm model.dropout=0.2", or the word {BASE}.'
            )
        if key in _SHARED:
            raise UserError(
                f"All variants get the same budget and seeds, so one cannot set {key}. "
                f"Give --{key.removeprefix('train.')}."
            )
        if key in changes:
            raise UserError(f'--variant "{text}" sets {key} twice. Give --variant for each value.')
        changes[key] = value
    return changes
