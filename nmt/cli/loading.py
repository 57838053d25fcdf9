"""The model and the glossary, for the commands that translate."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from nmt.errors import UserError

if TYPE_CHECKING:
    from nmt.glossary import Glossary
    from nmt.translator import Translator


def require_paths(*paths: Path | None) -> None:
    """Spare the user the wait for torch when a name is only mistyped."""
    for path in paths:
        if path is not None and not path.exists():
            raise UserError(f"{path} does not exist. Check the path.")


def load_translator(
    folder: Path | Sequence[Path],
    device: str,
    precision: Literal["auto", "fp32", "bf16", "int8"],
    threads: int | None,
) -> "Translator":
    from nmt.translator import Translator

    return Translator.load(folder, device=device, precision=precision, threads=threads)


def load_glossary(
    path: Path, src: str, tgt: str, encoding: str | None = None, columns: str | None = None
) -> "Glossary":
    from nmt.glossary import Glossary

    with naming_glossary_flags():
        return Glossary.load(path, src, tgt, encoding, columns)


@contextmanager
def naming_glossary_flags() -> Iterator[None]:
    """The reader's remedy names the flags that, in a command, belong to the other files."""
    try:
        yield
    except UserError as error:
        message = str(error).replace("--encoding", "--glossary-encoding")
        raise UserError(message.replace("--columns", "--glossary-columns")) from error
