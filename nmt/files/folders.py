"""Output that never lands on an input, on someone else's files, or on another run."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from nmt.errors import UserError
from nmt.files.atomic import PARTIAL_SUFFIX, write_text

MARKER = ".nmt-folder"
LOCK = ".nmt-lock"
# File managers drop these into any folder that a user looks at.
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep"}


@contextmanager
def owned_folder(path: Path, kind: str, inputs: Iterable[Path] = ()) -> Iterator[None]:
    """Make or reopen a folder for output of this kind, and keep other processes out of it."""
    from filelock import FileLock, Timeout

    with ExitStack() as held:
        try:
            _refuse_foreign(_real(path), kind)
            _refuse_inputs_inside(_real(path), inputs)
            path.mkdir(parents=True, exist_ok=True)
            # The system frees the lock when its process dies, so a kill leaves nothing in the way.
            held.enter_context(FileLock(path / LOCK, timeout=0))
            for partial in path.glob(f".*{PARTIAL_SUFFIX}"):
                partial.unlink()
        except Timeout:
            raise UserError(
                f"{path} is in use by another nmt process. Wait for it, or choose another --out."
            ) from None
        except OSError as error:
            raise UserError(
                f"Cannot use the folder {path}: {error.strerror or error}. Choose another --out."
            ) from error
        if not (path / MARKER).exists():
            write_text(path / MARKER, f"{kind}\n")
        yield


def refuse_overwrite(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that is one of the inputs under any name, links included."""
    for source in inputs:
        try:
            same = _real(output).is_file() and _real(output).samefile(source)
        except OSError:  # whoever opens the path reports what is wrong with it
            continue
        if same:
            raise UserError(
                f"Writing {output} would overwrite the input {source}. Choose another name."
            )


def _real(path: Path) -> Path:
    """`new/../a` does not exist, but is `a` once its folders are made."""
    return Path(os.path.realpath(path))


def _refuse_foreign(path: Path, kind: str) -> None:
    if not path.exists():
        return
    if not path.is_dir():
        raise UserError(f"{path} is a file, not a folder. Choose another --out.")
    if (path / MARKER).is_file():
        found = (path / MARKER).read_text(encoding="utf-8", errors="replace").strip()
        if found != kind:
            raise UserError(
                f"{path} is a {found} folder, not a {kind} folder. Choose another --out."
            )
        return
    for entry in sorted(path.iterdir()):
        if entry.name not in {LOCK, *_LITTER} and not entry.name.endswith(PARTIAL_SUFFIX):
            raise UserError(
                f"{path} holds files that nmt did not put there, such as {entry.name}, and they "
                "could be overwritten. Give --out a new or empty folder."
            )


def _refuse_inputs_inside(path: Path, inputs: Iterable[Path]) -> None:
    for source in inputs:
        if path.exists() and any(map(path.samefile, filter(Path.exists, _real(source).parents))):
            raise UserError(
                f"The input {source} is inside {path}, where it could be overwritten. "
                "Move it, or choose another --out."
            )
