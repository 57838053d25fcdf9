"""Every setting of a run. docs/configuration.md says what each is for."""

from typing import Literal

from pydantic import Field

from nmt.config.augment import AugmentSettings
from nmt.config.base import Settings
from nmt.config.data import DataSettings
from nmt.config.vectors import VectorSettings

BUDGET_KEYS = ("minutes", "steps", "epochs")


class ModelSettings(Settings):
    attention: Literal["bahdanau", "none"] = "bahdanau"
    cell: Literal["gru", "lstm", "rnn"] = "gru"
    contextual: str | None = None
    embedding_size: int = Field(default=256, ge=2, le=8192)
    hidden_size: int = Field(default=256, ge=2, le=8192, multiple_of=2)
    attention_size: int = Field(default=128, ge=1, le=8192)
    encoder_layers: int = Field(default=1, ge=1, le=16)
    decoder_layers: int = Field(default=1, ge=1, le=16)
    dropout: float = Field(default=0.3, ge=0, lt=1)


class TrainSettings(Settings):
    minutes: float | None = Field(default=None, gt=0)
    steps: int | None = Field(default=None, gt=0)
    epochs: float | None = Field(default=None, gt=0)
    batch_tokens: int = Field(default=1500, gt=0, le=10**8)
    learning_rate: float = Field(default=5e-3, gt=0)
    warmup_steps: int = Field(default=40, ge=0)
    weight_decay: float = Field(default=0.05, ge=0)
    label_smoothing: float = Field(default=0.1, ge=0, lt=1)
    softmax_sample: int = Field(default=200, ge=0)
    clip_norm: float = Field(default=1.0, gt=0)
    dropout_ramp_epochs: int = Field(default=6, ge=1)
    teacher_forcing: float = Field(default=1.0, ge=0, le=1)
    term_rate: float = Field(default=0.25, ge=0, le=1)
    validate_every: int = Field(default=500, gt=0)
    patience: int = Field(default=10, gt=0)
    seed: int = Field(default=1, ge=0, lt=2**63)
    precision: Literal["auto", "fp32", "bf16"] = "auto"
    fast: bool = True
    device: str = "auto"
    threads: int | None = Field(default=None, gt=0)


class Config(Settings):
    data: DataSettings = DataSettings()
    model: ModelSettings = ModelSettings()
    train: TrainSettings = TrainSettings()
    augment: AugmentSettings = AugmentSettings()
    vectors: VectorSettings = VectorSettings()
