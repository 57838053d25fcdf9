"""What tests that train have in common."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "data" / "sample"
TINY = [
    "--device=cpu",
    "--threads=1",
    "--set=model.embedding_size=48",
    "--set=model.hidden_size=48",
    "--set=model.attention_size=16",
    "--set=train.batch_tokens=400",
    "--set=train.learning_rate=0.015",
]
