"""The benchmarks' own text files: UTF-8, one sentence a line."""

from collections.abc import Iterable
from pathlib import Path


def load_lines(path: Path) -> list[str]:
    return path.read_bytes().decode("utf-8").split("\n")[:-1]


def save_lines(path: Path, lines: Iterable[str]) -> Path:
    path.write_bytes("".join(f"{line}\n" for line in lines).encode("utf-8"))
    return path
