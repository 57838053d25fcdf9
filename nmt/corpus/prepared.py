"""A folder of prepared data, as training reads it. Needs no segmenter."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from nmt.config.data import DataSettings
from nmt.errors import UserError
from nmt.text.document import Line, line_from_json
from nmt.text.pipeline import Pipeline

FORMAT = 1
MANIFEST = "prepared.json"
DROPPED = "dropped.tsv"
READABLE = ("train.tsv", "dev.tsv", "test.tsv", DROPPED)  # text; the ids are in the arrays

VALUE = np.dtype("<i4")
LINK_WIDTH = 5
ARRAYS = ("source", "target", "links")


def array_paths(folder: Path, name: str) -> tuple[Path, Path]:
    """The files of a ragged array: its values end to end, and the length of each row."""
    return folder / f"train.{name}.bin", folder / f"train.{name}.lengths.bin"


@dataclass(frozen=True)
class Ragged:
    """Rows of different lengths, stored end to end."""

    values: np.ndarray
    offsets: np.ndarray

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> np.ndarray:
        return self.values[self.offsets[row] : self.offsets[row + 1]]


@dataclass(frozen=True)
class EncodedPairs:
    """A source ends with EOS, and so does a target unless it was cut."""

    source: Ragged
    target: Ragged
    links: Ragged

    def __len__(self) -> int:
        return len(self.source)

    def epoch_rows(self, rng: np.random.Generator) -> np.ndarray:
        return rng.permutation(len(self))


@dataclass(frozen=True)
class HeldOut:
    sources: list[str]
    references: list[str]
    lines: list[Line]


@dataclass(frozen=True)
class Summary:
    read: int
    changed: dict[str, int]  # sentences, by step
    dropped: dict[str, int]  # pairs, by step
    truncated: int
    sizes: dict[str, int]  # pairs, by split


@dataclass(frozen=True)
class PreparedData:
    folder: Path
    pipeline: Pipeline
    fingerprint: dict[str, str]
    summary: Summary
    train: EncodedPairs
    dev: HeldOut
    test: HeldOut

    @property
    def settings(self) -> DataSettings:
        return self.pipeline.settings

    @classmethod
    def load(cls, folder: Path) -> "PreparedData":
        if not (folder / MANIFEST).is_file():
            raise UserError(f"{folder} holds no prepared data. Make some with `nmt prepare`.")
        pipeline = Pipeline.load(folder)
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            if manifest["format"] != FORMAT:
                raise ValueError("another format")
            summary = Summary(**manifest["summary"])
            train = EncodedPairs(*(_map(folder, name, summary.sizes["train"]) for name in ARRAYS))
            dev, test = _held_out(**manifest["dev"]), _held_out(**manifest["test"])
            return cls(folder, pipeline, manifest["fingerprint"], summary, train, dev, test)
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise UserError(
                f"The prepared data in {folder} is damaged, or from another version of nmt. "
                "Run `nmt prepare` again."
            ) from error


def _map(folder: Path, name: str, rows: int) -> Ragged:
    values_path, lengths_path = array_paths(folder, name)
    offsets = np.concatenate([[0], np.fromfile(lengths_path, VALUE)]).cumsum(dtype=np.int64)
    shape = (offsets[-1], LINK_WIDTH) if name == "links" else (offsets[-1],)
    if len(offsets) != rows + 1 or values_path.stat().st_size != np.prod(shape) * VALUE.itemsize:
        raise ValueError(f"{values_path} has the wrong size")
    # An empty file cannot be mapped; a plain view slices several times faster than a `memmap`.
    values = (
        np.memmap(values_path, VALUE, "r", shape=shape) if offsets[-1] else np.empty(shape, VALUE)
    )
    return Ragged(values.view(np.ndarray), offsets)


def _held_out(sources: list[str], references: list[str], lines: list) -> HeldOut:
    return HeldOut(sources, references, [line_from_json(line) for line in lines])
