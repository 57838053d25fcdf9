"""Which networks have a fast path. Asking does not load numba."""

from nmt.config.schema import ModelSettings


def has_kernels(settings: ModelSettings) -> bool:
    """Whether this package can train and search with the network on the CPU."""
    return settings.cell == "gru" and settings.contextual is None


def can_be_recorded(settings: ModelSettings) -> bool:
    """Whether a step needs no work on the host, so that a CUDA graph can hold it."""
    return settings.contextual is None
