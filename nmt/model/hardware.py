"""The device, the number format and the threads to compute with."""

import logging
import os

import torch

from nmt.errors import UserError
from nmt.machine import check_threads

_DEFAULT_THREADS = torch.get_num_threads()  # physical cores, unless OMP_NUM_THREADS is set


def pick_device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    kind, _, index = name.partition(":")
    if name not in ("cpu", "mps", "cuda") and not (kind == "cuda" and index.isdecimal()):
        raise UserError(f"Unknown device {name!r}. Use auto, cpu, cuda, cuda:1 or mps.")
    if kind == "cuda":
        number = int(index or os.environ.get("LOCAL_RANK", "0"))
        if number >= torch.cuda.device_count():
            raise UserError(
                f"--device {name}: torch sees {torch.cuda.device_count()} CUDA GPUs. Use "
                "--device cpu, or install a CUDA build of torch as docs/start.md says."
            )
        return torch.device("cuda", number)
    if kind == "mps" and not torch.backends.mps.is_available():
        raise UserError("--device mps needs a Mac with Apple silicon. Use --device cpu.")
    return torch.device(name)


def pick_threads(threads: int | None) -> int:
    check_threads(threads)
    return threads or _DEFAULT_THREADS


def has_bf16(device: torch.device) -> bool:
    """Whether bf16 runs in hardware. Emulated, it is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    # The first asks the processor; the second also heeds ONEDNN_MAX_CPU_ISA.
    return (
        device.type == "cpu"
        and torch.cpu._is_avx512_bf16_supported()
        and torch.backends.mkldnn.is_available()
        and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    )


def training_precision(name: str, device: torch.device) -> str:
    return _pick_precision(name, {"bf16": has_bf16(device), "fp32": True})


def search_precision(name: str, device: str) -> str:
    """For products in torch, which has no int8 ones."""
    available = {"int8": False, "bf16": has_bf16(torch.device(device)), "fp32": True}
    return _pick_precision(name, available)


def _pick_precision(name: str, available: dict[str, bool]) -> str:
    """`available` lists the fastest first."""
    if name == "auto":
        return next(filter(available.get, available))
    if name not in available:
        raise UserError(f"Unknown precision {name!r}. Use auto, {', '.join(available)}.")
    if not available[name]:
        logging.getLogger("nmt").warning("There is no fast %s here, so fp32 is used.", name)
        return "fp32"
    return name


def rounded_up(size: int) -> int:
    """To three binary digits: oneDNN and CUDA graphs both pay for each new shape."""
    return size + -size % (1 << max(size.bit_length() - 3, 0))


def autocast(device: torch.device, precision: str) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, precision == "bf16")
