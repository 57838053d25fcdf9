"""Which networks have a fast path. Asking does not load numba."""

from nmt.config.schema import ModelSettings

GRU_PARTS = "weight_ih", "weight_hh", "bias_ih", "bias_hh"


def has_kernels(settings: ModelSettings) -> bool:
    """Whether this package can train and search with the network on the CPU."""
    return settings.cell == "gru" and settings.contextual is None


def can_be_recorded(settings: ModelSettings) -> bool:
    """Whether a step needs no work on the host, so that a CUDA graph can hold it."""
    return settings.contextual is None


def weight_shapes(
    settings: ModelSettings, source_vocab: int, target_vocab: int
) -> dict[str, tuple[int, ...]]:
    """Of a network that has kernels. They check no bounds, so stored weights must fit exactly."""
    width, hidden, attention = (
        settings.embedding_size,
        settings.hidden_size,
        settings.attention_size,
    )

    def gru(name: str, inputs: int, size: int) -> dict[str, tuple[int, ...]]:
        shapes = (3 * size, inputs), (3 * size, size), (3 * size,), (3 * size,)
        return dict(zip(map(name.format, GRU_PARTS), shapes, strict=True))

    shapes = {
        "encoder.embedding.weight": (source_vocab, width),
        "decoder.embedding.weight": (target_vocab, width),
        "decoder.bridge.weight": (hidden, hidden),
        "decoder.bridge.bias": (hidden,),
        **gru("decoder.token_gru.{}", width, hidden),
        **gru("decoder.context_gru.{}", hidden, hidden),
        "decoder.readout.weight": (width, 2 * hidden + width),
        "decoder.readout.bias": (width,),
        "decoder.norm.weight": (width,),
        "decoder.norm.bias": (width,),
        "decoder.output_bias": (target_vocab,),
    }
    if width != hidden:
        shapes["encoder.widen.weight"] = hidden, width
    if settings.attention == "bahdanau":
        shapes["decoder.attention.query.weight"] = attention, hidden
        shapes["decoder.attention.key.weight"] = attention, hidden
        shapes["decoder.attention.key.bias"] = (attention,)
        shapes["decoder.attention.energy.weight"] = 1, attention
    for layer in range(settings.encoder_layers):
        for way in "rightward", "leftward":
            shapes |= gru(f"encoder.layers.{layer}.{way}.{{}}_l0", hidden, hidden // 2)
    for layer in range(settings.decoder_layers - 1):
        shapes |= gru(f"decoder.upper_layers.{layer}.{{}}", hidden, hidden)
    return shapes
