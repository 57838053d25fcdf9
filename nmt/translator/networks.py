"""The models behind an engine, and how they are run.

torch takes longer to import than a thousand sentences take to translate. So a stored model stays
arrays for as long as the int8 kernels can do all that is asked of it.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING, Any, TypeAlias

from nmt.checkpoint.stored_model import StoredModel
from nmt.extras import hidden
from nmt.fast.support import has_kernels
from nmt.fast.workers import Workers, torch_threads
from nmt.machine import check_threads, default_threads, is_x86, may_have_gpu
from nmt.search.scorer import Scorer

if TYPE_CHECKING:
    from nmt.model.seq2seq import Seq2Seq

Model: TypeAlias = "StoredModel | Seq2Seq"  # a stored one is on the CPU

_MAX_WORKERS = 8


def on_device(models: Sequence[StoredModel], device: str) -> Sequence[Model]:
    """A network without kernels is built now, since its folder may have more files to read."""
    is_cpu = device == "cpu" or (device == "auto" and not may_have_gpu())
    if is_cpu and all(has_kernels(model.settings) for model in models):
        return models
    from nmt.model.hardware import pick_device

    chosen = pick_device(device)
    return [_network(model).to(chosen) for model in models]


class Networks:
    def __init__(
        self, models: Sequence[Model], precision: str, threads: int | None, fast: bool
    ) -> None:
        self._models, self._threads = models, threads
        self.settings = [model.settings for model in models]
        self.device = "cpu" if isinstance(models[0], StoredModel) else models[0].device.type
        self._fast = fast and self.device == "cpu" and all(map(has_kernels, self.settings))
        self.precision = self._pick_precision(precision)

        check_threads(threads)
        if self.precision == "int8" and len(models) == 1 and isinstance(models[0], StoredModel):
            self.workers = Workers(threads or default_threads(), _MAX_WORKERS, uses_torch=False)
        else:
            self.workers = self.torch_workers
        self.scorer = self._scorer()

    @cached_property
    def in_torch(self) -> list["Seq2Seq"]:
        return list(map(_network, self._models))

    @cached_property
    def torch_workers(self) -> Workers:
        from nmt.model.hardware import pick_threads

        return Workers(pick_threads(self._threads), _MAX_WORKERS if self._fast else 1)

    def _pick_precision(self, name: str) -> str:
        # Only x86 has the instruction that makes the int8 kernel faster than fp32.
        if self._fast and (name == "int8" or (name == "auto" and is_x86())):
            return "int8"
        from nmt.model.hardware import search_precision

        return search_precision(name, self.device)

    def _scorer(self) -> Scorer:
        if self._fast:
            # With its first kernel, numba would load SciPy's linear algebra, which none uses.
            with hidden("scipy.linalg.cython_blas"):
                import numba.np.arraymath  # noqa: F401
            scorers = self.workers.map(fast_scorer, self._models, repeat(self.precision))
        else:
            from nmt.search.plain import PlainScorer

            scorers = [PlainScorer(network, self.precision) for network in self.in_torch]
        if len(scorers) == 1:
            return scorers[0]
        from nmt.search.ensemble import EnsembleScorer

        return EnsembleScorer(scorers)


def _network(model: Model) -> "Seq2Seq":
    if not isinstance(model, StoredModel):
        return model
    from nmt.checkpoint.model_folder import network_of

    with torch_threads(1):
        return network_of(model)


def fast_scorer(model: Model, precision: str) -> Any:
    from nmt.fast.scorer import FastScorer

    if isinstance(model, StoredModel):
        return FastScorer(model.settings, model.weights, precision)
    weights = {name: tensor.numpy() for name, tensor in model.state_dict().items()}
    return FastScorer(model.settings, weights, precision)
