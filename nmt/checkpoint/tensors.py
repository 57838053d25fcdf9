"""Named tensors in one file that is written atomically, checked on reading, and holds no code."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy import ndarray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from nmt.files.atomic import write_bytes
from nmt.files.stored import damaged

if TYPE_CHECKING:
    from torch import Tensor


def save_tensors(path: Path, tensors: Mapping[str, "Tensor"], notes: Any = None) -> None:
    """`notes` is anything that JSON can hold."""
    arrays = {name: tensor.detach().cpu().contiguous().numpy() for name, tensor in tensors.items()}
    # One key, since safetensors writes several in a random order.
    header = json.dumps({"notes": notes, "crc32": _checksum(arrays)})
    write_bytes(path, save(arrays, {"nmt": header}))


def load_tensors(path: Path) -> tuple[dict[str, "Tensor"], Any]:
    import torch

    arrays, notes = load_arrays(path)
    return {name: torch.from_numpy(array) for name, array in arrays.items()}, notes


def load_arrays(path: Path) -> tuple[dict[str, ndarray], Any]:
    try:
        with safe_open(path, "numpy") as file:
            header = json.loads((file.metadata() or {})["nmt"])
            # Copied out of the mapped file, which Windows could otherwise not replace.
            arrays = {name: file.get_tensor(name).copy() for name in file.keys()}  # noqa: SIM118
        if header["crc32"] != _checksum(arrays):
            raise damaged(path)
        return arrays, header["notes"]
    except (SafetensorError, OSError, ValueError, LookupError, TypeError) as error:
        raise damaged(path) from error


def _checksum(arrays: Mapping[str, ndarray]) -> int:
    checksum = 0
    for name in sorted(arrays):
        checksum = zlib.crc32(arrays[name].data, checksum)
    return checksum
