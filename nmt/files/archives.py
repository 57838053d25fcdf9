"""The bytes of a plain file, a gzip file or a member of a zip file, within the expansion limit."""

import gzip
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nmt.errors import UserError
from nmt.limits import MAX_ARCHIVE_EXPANSION

File = Path | zipfile.Path

# More than the longest allowed line takes in any encoding, so a whole block shows a line end.
BLOCK_BYTES = 1 << 20
# A small archive is harmless at any ratio.
_FREE_BYTES = 16 << 20
_GZIP_MAGIC = b"\x1f\x8b"
_ZIP_MAGIC = b"PK\x03\x04"
_USUAL_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_NOT_TEXT = {
    _ZIP_MAGIC: "a zip or Office file. Unpack it, or save it as text",
    b"\xd0\xcf\x11\xe0\xa1": "an old or encrypted Office file. Save it as plain xlsx or as text",
    b"%PDF-": "a PDF. Save its text to a file",
    **dict.fromkeys(
        (b"Rar!\x1a", b"7z\xbc\xaf\x27", b"\xfd7zXZ", b"BZh91AY"),
        "an archive other than gzip or zip. Unpack it",
    ),
}
# zipfile raises RuntimeError for a password or an unknown method, ValueError for a bad offset.
_DAMAGE = (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


def read_blocks(file: File) -> Iterator[bytes]:
    """The file's content, unpacked if it is gzip, whatever its name."""
    with _reading(file), file.open("rb") as opened:
        raw: Any = opened  # both kinds of stream can peek, which their common type does not say
        stream = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP_MAGIC) else raw
        for magic, kind in _NOT_TEXT.items():
            if stream.peek(len(magic)).startswith(magic):
                raise UserError(f"{file} is not text, but {kind}.")
        size = 0
        while block := stream.read(BLOCK_BYTES):
            size += len(block)
            if raw.seekable():
                _check_expansion(file, raw.tell(), size)
            yield block


def is_zip(path: Path) -> bool:
    with _reading(path):
        if path.is_fifo() or path.is_char_device():
            raise UserError(f"{path} is a pipe, and a table is read twice. Save it to a file.")
        with path.open("rb") as file:
            return file.read(len(_ZIP_MAGIC)) == _ZIP_MAGIC


@contextmanager
def zip_members(path: Path) -> Iterator[list[zipfile.Path]]:
    """The files in a zip, less the hidden ones that macOS adds."""
    with _reading(path):
        archive = zipfile.ZipFile(path)
    with archive:
        entries = archive.infolist()
        # zipfile never unpacks more than an entry declares, so the declared sizes can be trusted.
        _check_expansion(path, path.stat().st_size, sum(entry.file_size for entry in entries))
        if any(entry.compress_type not in _USUAL_METHODS for entry in entries):
            # zipfile unpacks the other methods in one piece, however large that is.
            raise UserError(f"{path} uses an unusual compression method. Unpack it yourself.")
        root = zipfile.Path(archive)
        members = [root / entry.filename for entry in entries if not entry.filename.endswith("/")]
        yield [member for member in members if not member.name.startswith(".")]


def _check_expansion(file: File, packed: int, unpacked: int) -> None:
    if unpacked > max(_FREE_BYTES, packed * MAX_ARCHIVE_EXPANSION):
        raise UserError(
            f"{file} unpacks to over {MAX_ARCHIVE_EXPANSION} times its size, which is the limit. "
            "If you trust it, unpack it yourself."
        )


@contextmanager
def _reading(file: File) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise UserError(f"{file} does not exist. Check the path.") from None
    except _DAMAGE as error:
        raise UserError(
            f"{file} is damaged or cannot be unpacked ({error}). Download or save it again."
        ) from error
    except OSError as error:
        if file.is_dir():
            raise UserError(f"{file} is a folder. Name a file in it.") from error
        raise UserError(f"Cannot read {file}: {error.strerror or error}.") from error
