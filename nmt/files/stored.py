"""The checks on files that nmt stored: their format, their damage, and their inputs."""

import hashlib
from pathlib import Path

from nmt.errors import UserError


def damaged(path: Path) -> UserError:
    state = "damaged" if path.exists() else "missing"
    return UserError(f"{path} is {state}. Restore it from a copy, or make the folder again.")


def check_format(path: Path, found: object, known: int) -> None:
    if found != known:
        raise UserError(
            f"{path} has format {found!r}, and this version of nmt reads format {known}. "
            "Upgrade nmt."
        )


def file_digest(path: Path) -> str:
    """What a stored folder keeps of an input, in order to notice a change."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
