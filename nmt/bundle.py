"""Where the shipped models, the configs and the sample corpus are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

# By source language.
SHIPPED_MODELS = {"en": _ROOT / "checkpoints" / "en-zh", "zh": _ROOT / "checkpoints" / "zh-en"}
SHIPPED_MODEL = SHIPPED_MODELS["en"]
SAMPLE_CONFIG = _ROOT / "configs" / "sample.yaml"
