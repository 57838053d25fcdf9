"""Loading the models of an ensemble, which must all read and write the same ids."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from nmt.checkpoint.stored_model import StoredModel, read_model
from nmt.config.data import FILTERS
from nmt.errors import UserError
from nmt.languages import same_direction
from nmt.text.pipeline import Pipeline


def load_members(folders: str | PathLike | Iterable[str | PathLike]) -> list[StoredModel]:
    paths = [Path(folders)] if isinstance(folders, str | PathLike) else list(map(Path, folders))
    if not paths:
        raise UserError("The list of models is empty. Name at least one folder.")
    first, *others = map(read_model, paths)
    for other in others:
        if difference := _difference(first.pipeline, other.pipeline):
            raise UserError(
                f"{first.folder} and {other.folder} cannot be an ensemble: their {difference} "
                "differ. Train the members on one folder from `nmt prepare`, with --data and "
                "another --seed."
            )
    return [first, *others]


def _difference(one: Pipeline, other: Pipeline) -> str | None:
    if not same_direction(*((each.settings.src, each.settings.tgt) for each in (one, other))):
        return "languages"
    for name, ours, theirs in (
        ("source", one.source, other.source),
        ("target", one.target, other.target),
    ):
        if ours.subwords.pieces != theirs.subwords.pieces:
            return f"{name} vocabularies"
    steps = [each.settings.clean.model_dump(exclude={*FILTERS}) for each in (one, other)]
    if steps[0] != steps[1]:
        return "cleaning steps"
    return "segmenters" if one.settings.segmenter != other.settings.segmenter else None
