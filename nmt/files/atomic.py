"""Writes that a kill or a full disk cannot leave half done."""

import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from nmt.errors import UserError

PARTIAL_SUFFIX = ".nmt-partial"
_OPEN_STREAMS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")


@contextmanager
def atomic_writer(path: Path) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only once it is whole and on disk."""
    try:
        if path.is_dir():
            raise UserError(f"Cannot write {path}: it is a folder. Name a file.")
        if path.as_posix().startswith(_OPEN_STREAMS) or (path.exists() and not path.is_file()):
            # A device or a pipe cannot be replaced, and what a shell opened with >> must be kept.
            with path.open("ab") as stream:
                yield stream
        else:
            # Resolved, so that a link stays a link and the file behind it gets the content.
            with _replacing(Path(os.path.realpath(path))) as file:
                yield file
    except BrokenPipeError:
        raise  # the reader left, which ends a command quietly
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror or error}.") from error


def write_bytes(path: Path, content: bytes) -> None:
    with atomic_writer(path) as file:
        file.write(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode("utf-8"))


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    # The process id keeps two writers apart; the name is cut to leave room for it.
    partial = path.with_name(f".{path.name[:50]}.{os.getpid()}{PARTIAL_SUFFIX}")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with partial.open("wb") as file:
            with suppress(OSError):  # a private file stays private; a new one has no mode to keep
                partial.chmod(stat.S_IMODE(path.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace_once_free(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def _replace_once_free(partial: Path, path: Path) -> None:
    """Windows refuses while another program, such as a virus scanner, has the file open."""
    for pause in (0.05, 0.3, 1.5):
        with suppress(PermissionError):
            partial.replace(path)
            return
        time.sleep(pause)
    partial.replace(path)
