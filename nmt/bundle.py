"""Where the shipped model, the configs and the sample corpus are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

SHIPPED_MODEL = _ROOT / "checkpoints" / "en-zh"
SAMPLE_CONFIG = _ROOT / "configs" / "sample.yaml"
