"""A learning rate for each layer, as ULMFiT fine-tunes (Howard and Ruder 2018)."""

from nmt.config.schema import TrainSettings

_DEPTHS = 4


def depth(name: str) -> int:
    """How far a parameter is from the output: readout, decoder, encoder, embeddings."""
    if name.endswith(".embedding.weight"):
        return 3
    if name.startswith("encoder."):
        return 2
    return 0 if name.split(".")[1] in ("readout", "norm", "output_bias") else 1


def rate_factor(name: str, settings: TrainSettings, spent: float) -> float:
    """Deeper layers learn more slowly, and start later."""
    starts_at = settings.unfreeze * depth(name) / (_DEPTHS - 1)
    return 0 if spent < starts_at else settings.layer_decay ** depth(name)
