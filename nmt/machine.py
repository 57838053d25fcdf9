"""What can be known of this computer without torch, which takes a second to import."""

import ctypes
import os
import platform
import runpy
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from nmt.errors import UserError


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def default_threads() -> int:
    """Every core, or fewer if `OMP_NUM_THREADS` says so, as it does to torch."""
    cores, limit = usable_cores(), os.environ.get("OMP_NUM_THREADS", "")
    return int(limit) if limit.isdecimal() and 0 < int(limit) < cores else cores


def check_threads(threads: int | None) -> None:
    if threads is not None and threads < 1:
        raise UserError(f"--threads must be at least 1, not {threads}.")


def is_x86() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64")


def may_have_gpu() -> bool:
    """False if torch is built for the CPU alone, or for CUDA and there is no driver."""
    spec = find_spec("torch")
    assert spec and spec.origin
    build = runpy.run_path(str(Path(spec.origin).with_name("version.py")))
    return bool(build["hip"] or (build["cuda"] and _has_cuda_driver()))


def _has_cuda_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return False
    return True


@contextmanager
def explain_out_of_memory(remedy: str) -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # Only CUDA has an exception of its own; the CPU and MPS say so in a RuntimeError.
        signs = ("out of memory", "can't allocate memory", "not enough memory")
        if isinstance(error, MemoryError) or any(sign in str(error) for sign in signs):
            raise UserError(f"Out of memory. {remedy}") from error
        raise
