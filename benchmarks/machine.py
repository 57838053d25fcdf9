"""What the figures were measured on."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path


def _cpu_field(name: str) -> str:
    path = Path("/proc/cpuinfo")
    text = path.read_text("utf-8") if path.exists() else ""
    match = re.search(rf"^{name}\s*: (.*)$", text, re.MULTILINE)
    return match[1] if match else ""


def has_bf16() -> bool:
    return not {"avx512_bf16", "amx_bf16"}.isdisjoint(_cpu_field("flags").split())


def keep_to_cores(count: int) -> None:
    """Confines this process and its children, so that every system gets the same cores."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:count])


def describe(cores: int | None = None) -> str:
    return (
        f"{cores or os.cpu_count()} cores of {_cpu_field('model name') or platform.machine()} "
        f"({'with' if has_bf16() else 'no'} bf16), "
        f"Python {platform.python_version()}, torch {version('torch')}"
    )
