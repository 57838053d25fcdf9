"""What is said of a file that nmt stored and cannot read again."""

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
