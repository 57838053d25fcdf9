"""Every setting of a run. docs/configuration.md says what each is for."""

from operator import attrgetter
from pathlib import Path, PureWindowsPath
from typing import Literal, Self

from pydantic import Field

from nmt.config.augment import AugmentSettings
from nmt.config.base import Settings
from nmt.config.data import DataSettings
from nmt.config.recipes import ConsistencySettings, MonoSettings
from nmt.config.vectors import VectorSettings

BUDGET_KEYS = ("minutes", "steps", "epochs")
# Keys that may name a file or a folder, besides the corpora.
FILE_KEYS = (
    "augment.synonyms",
    "model.contextual",
    "mono.source",
    "mono.target",
    "train.init",
    "vectors.source",
    "vectors.target",
)


class ModelSettings(Settings):
    attention: Literal["bahdanau", "none"] = "bahdanau"
    cell: Literal["gru", "lstm", "rnn"] = "gru"
    contextual: str | None = None
    embedding_size: int = Field(default=256, ge=2, le=8192)
    hidden_size: int = Field(default=256, ge=2, le=8192, multiple_of=2)
    attention_size: int = Field(default=128, ge=1, le=8192)
    encoder_layers: int = Field(default=1, ge=1, le=16)
    decoder_layers: int = Field(default=1, ge=1, le=16)
    dropout: float | None = Field(default=None, ge=0, lt=1)


class TrainSettings(Settings):
    minutes: float | None = Field(default=None, gt=0)
    steps: int | None = Field(default=None, gt=0)
    epochs: float | None = Field(default=None, gt=0)
    batch_tokens: int = Field(default=1500, gt=0, le=10**8)
    learning_rate: float = Field(default=5e-3, gt=0)
    warmup_steps: int = Field(default=40, ge=0)
    weight_decay: float | None = Field(default=None, ge=0)
    label_smoothing: float = Field(default=0.1, ge=0, lt=1)
    softmax_sample: int = Field(default=200, ge=0)
    clip_norm: float = Field(default=1.0, gt=0)
    dropout_ramp_epochs: int = Field(default=6, ge=0)
    teacher_forcing: float = Field(default=1.0, ge=0, le=1)
    term_rate: float = Field(default=0.25, ge=0, le=1)
    average_steps: int = Field(default=0, ge=0)
    init: str | None = None
    unfreeze: float = Field(default=0, ge=0, lt=1)
    layer_decay: float = Field(default=1, gt=0, le=1)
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
    mono: MonoSettings = MonoSettings()
    consistency: ConsistencySettings = ConsistencySettings()

    def local_files(self) -> dict[str, Path]:
        """The files and folders that the `FILE_KEYS` name, as opposed to names on a model hub."""
        return {key: Path(name) for key, name in self._names().items() if Path(name).exists()}

    def portable(self) -> Self:
        """With no paths, which mean nothing on another machine, but only their last parts."""
        groups: dict[str, Settings] = dict(self) | {"data": self.data.portable()}
        for key, name in self._names().items():
            group, field = key.split(".")
            groups[group] = groups[group].model_copy(update={field: PureWindowsPath(name).name})
        return self.model_copy(update=groups)

    def _names(self) -> dict[str, str]:
        return {key: name for key in FILE_KEYS if (name := attrgetter(key)(self))}
