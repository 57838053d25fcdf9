"""A config from its three sources: the file, then `--set`, then flags."""

import logging
import os
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from charset_normalizer import from_bytes
from pydantic import ValidationError

from nmt.bundle import SHIPPED_MODELS
from nmt.config.schema import BUDGET_KEYS, FILE_KEYS, Config
from nmt.errors import UserError

_BUDGET = {f"train.{key}" for key in BUDGET_KEYS}
_HELD_OUT = {"data.dev", "data.test"}
_CORPORA = {"data.train", *_HELD_OUT}


def load_config(path: Path | None, flags: Mapping[str, Any], assignments: Sequence[str]) -> Config:
    """`flags` maps dotted keys to values; those that the user did not give are None or empty."""
    given = dict(map(_parse_assignment, assignments))
    given |= {key: value for key, value in flags.items() if value not in (None, [], ())}
    values = _read_file(path) if path else {}

    replaced = _BUDGET if _BUDGET & given.keys() else set()
    if "data.train" in given:
        replaced = replaced | _CORPORA
        if unused := sorted((_HELD_OUT & values.keys()) - given.keys()):
            logging.getLogger("nmt").info(
                "--train replaces the config's corpora, %s too.", " and ".join(unused)
            )
    values = {key: value for key, value in values.items() if key not in replaced} | given
    if isinstance(values.get("data.train"), str):
        values["data.train"] = [values["data.train"]]

    shipped = {folder.name: str(folder) for folder in SHIPPED_MODELS.values()}
    if (init := str(values.get("train.init"))) in shipped and not Path(init).exists():
        values["train.init"] = shipped[init]
    if values.get("mono.source"):
        values.setdefault("consistency.method", "uda")

    known = flatten(Config().model_dump())
    for key in sorted(values.keys() - known.keys()):
        close = get_close_matches(key, known, n=1, cutoff=0.5)
        remedy = f"Did you mean {close[0]}?" if close else "See docs/configuration.md."
        where = "on the command line" if key in given else f"in {path}"
        raise UserError(f"Unknown config key {key} {where}. {remedy}")
    try:
        config = Config.model_validate(_nest(values))
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))
        raise UserError(f"{key} cannot be {problem['input']!r}. {problem['msg']}.") from error
    if config.consistency.needs_untranslated != bool(config.mono.source):
        raise UserError(
            "consistency.method=uda and =mixmatch learn from --mono-source, and nothing else does. "
            "Give both, or neither."
        )
    return config


def flatten(nested: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    return dict(_leaves(nested, prefix))


def _leaves(nested: Mapping[Any, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in nested.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _nest(values: Mapping[str, Any]) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for key, value in values.items():
        *groups, name = key.split(".")
        level = nested
        for group in groups:
            level = level.setdefault(group, {})
        level[name] = value
    return nested


class _TextLoader(yaml.SafeLoader):
    """Leaves scalars as text for the schema to convert, so that `no` can mean Norwegian."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        start: [(tag, pattern) for tag, pattern in resolvers if tag.endswith(":null")]
        for start, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """PyYAML would let a repeated key silently discard all that is under the first."""
        keys = [str(key.value) for key, _ in node.value]
        for key, count in Counter(keys).items():
            if count > 1:
                raise yaml.YAMLError(f"it has {key} twice. Merge the two.")
        return super().construct_mapping(node, deep)


def _parse_yaml(text: str, name: object) -> Any:
    try:
        return yaml.load(text, _TextLoader)
    except yaml.YAMLError as error:
        raise UserError(f"{name} is not valid YAML: {' '.join(str(error).split())}") from error


def _parse_assignment(assignment: str) -> tuple[str, Any]:
    key, equals, value = assignment.partition("=")
    if not equals:
        raise UserError(f"--set {assignment} needs a value, as in --set model.attention=none.")
    return key.strip(), _parse_yaml(value, f"--set {assignment}")


def _read_file(path: Path) -> dict[str, Any]:
    try:
        text = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "gb18030"]).best()
    except OSError as error:
        raise UserError(f"Cannot read the config {path}: {error.strerror}.") from error
    if text is None:
        raise UserError(f"The config {path} is not text. Save it as UTF-8.")
    content = _parse_yaml(str(text), path) or {}
    if not isinstance(content, dict):
        raise UserError(f"{path} must hold `key: value` settings, as configs/sample.yaml does.")
    values = {key: value for key, value in flatten(content).items() if value is not None}
    for key in _CORPORA & values.keys():
        values[key] = _relative_to(path.parent, values[key])
    for key in {*FILE_KEYS, "data.dictionary"} & values.keys():
        # Some of these may also be a word, or a name on a model hub.
        file = _relative_to(path.parent, values[key])
        if isinstance(file, str) and (Path(file).exists() or key.startswith("mono.")):
            values[key] = file
    return values


def _relative_to(folder: Path, corpus: Any) -> Any:
    if isinstance(corpus, list):
        return [_relative_to(folder, each) for each in corpus]
    if not isinstance(corpus, str):
        return corpus  # for the schema to refuse
    if sys.getfilesystemencoding() == "ascii":  # the C locale, where names are UTF-8 all the same
        corpus = os.fsdecode(corpus.encode())
    parts = [corpus] if (folder / corpus).exists() else corpus.split(",")
    return ",".join(str((folder / Path(part).expanduser()).resolve()) for part in parts)
