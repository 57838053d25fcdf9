"""Named tensors in one file that is written atomically, checked on reading, and holds no code."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from nmt.files.atomic import write_bytes
from nmt.files.stored import damaged


def save_tensors(path: Path, tensors: Mapping[str, Tensor], notes: Any = None) -> None:
    """`notes` is anything that JSON can hold."""
    stored = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    # One key, since safetensors writes several in a random order.
    header = json.dumps({"notes": notes, "crc32": _checksum(stored)})
    write_bytes(path, save(stored, {"nmt": header}))


def load_tensors(path: Path) -> tuple[dict[str, Tensor], Any]:
    try:
        with safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {})["nmt"])
            # Copied out of the mapped file, which Windows could otherwise not replace.
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        if header["crc32"] != _checksum(tensors):
            raise damaged(path)
        return tensors, header["notes"]
    except (SafetensorError, OSError, ValueError, LookupError, TypeError) as error:
        raise damaged(path) from error


def _checksum(tensors: Mapping[str, Tensor]) -> int:
    checksum = 0
    for name in sorted(tensors):
        checksum = zlib.crc32(tensors[name].numpy().data, checksum)
    return checksum
