"""One virtual environment for the four peers."""

import sys
from pathlib import Path

from benchmarks.process import note, run

_PIP_CALLS = (
    "torch==2.13.0",
    "joeynmt==2.3.0",
    "importlib_metadata configargparse ctranslate2>=4,<5 pyonmttok rapidfuzz pyahocorasick "
    "fasttext-wheel safetensors pydantic rich tokenizers portalocker spacy aiohttp requests "
    "fastapi uvicorn",
    # Their pins conflict, so the call above installs what they import.
    "--no-deps OpenNMT-py==3.5.1 eole==0.6.4 pymarian==1.12.42 torch-optimi",
)


def install(scratch: Path) -> Path:
    """Installs the peers unless they are there, and returns their Python."""
    environment = scratch / "v"
    python = environment / "bin" / "python"
    if not python.with_name("pymarian").exists():
        note(f"installing the peers in {environment}")
        run([sys.executable, "-m", "venv", environment])
        for arguments in _PIP_CALLS:
            run([python, "-m", "pip", "install", *arguments.split()])
    return python
