"""The training loss of a `Seq2Seq` on the CPU, computed on real tokens only."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from nmt.fast.packing import Packing
from nmt.fast.recurrences import DecoderRecurrence, GruRecurrence, SourceLayout, as_array
from nmt.fast.vocabulary_kernels import cross_entropy
from nmt.model.attention import BahdanauAttention
from nmt.model.seq2seq import Seq2Seq

_ROW_MULTIPLE = 16


def packed_loss(
    model: Seq2Seq,
    source: np.ndarray,
    previous: np.ndarray,
    target: np.ndarray,
    smoothing: float,
    rng: np.random.Generator,
) -> Tensor:
    """The summed loss of padded ids, with and without smoothing: [2]. The first has a gradient."""
    decoder = model.decoder
    sources, targets = Packing(source, _ROW_MULTIPLE), Packing(target, _ROW_MULTIPLE)
    annotations, summary = _encode(model, sources, sources.pack(source), rng)
    sentences = sources.rank[targets.order]
    first = decoder.start(summary)[0].index_select(0, torch.from_numpy(sentences))

    if isinstance(decoder.attention, BahdanauAttention):
        layout = SourceLayout(sentences, sources.lengths, sources.offsets)
        keys = decoder.attention.key(annotations)
        attention = decoder.attention.query.weight, decoder.attention.energy.weight[0]
    else:  # the same as attending to one annotation, the summary
        layout = SourceLayout(sentences, np.ones_like(sources.lengths), sources.offsets)
        annotations, keys = summary, summary.new_zeros(len(summary), 1)
        attention = summary.new_zeros(1, summary.size(1)), summary.new_zeros(1)

    tokens = torch.from_numpy(targets.pack(previous))
    embedded = _dropout(decoder.embedding(tokens), decoder.dropout.p, rng)
    token_gru, context_gru = decoder.token_gru, decoder.context_gru
    top, contexts = DecoderRecurrence.apply(
        targets,
        layout,
        linear(embedded, token_gru.weight_ih, token_gru.bias_ih),
        first,
        keys,
        annotations,
        *attention,
        context_gru.weight_ih,
        context_gru.bias_ih,
        token_gru.weight_hh,
        token_gru.bias_hh,
        context_gru.weight_hh,
        context_gru.bias_hh,
    )
    for layer in decoder.upper_layers:
        top = top + _run_gru(layer, targets, top, first)
    features = decoder.norm(decoder.readout(torch.cat([top, contexts, embedded], dim=1)))
    return _OutputLoss.apply(
        _dropout(features, decoder.dropout.p, rng),
        decoder.embedding.weight,
        decoder.output_bias,
        targets.pack(target),
        smoothing,
    )


def _encode(
    model: Seq2Seq, packing: Packing, tokens: np.ndarray, rng: np.random.Generator
) -> tuple[Tensor, Tensor]:
    encoder = model.encoder
    mirrored, last = map(torch.from_numpy, (packing.mirrored_rows(), packing.last_rows()))
    embedded = encoder.embedding(torch.from_numpy(tokens))
    annotations = encoder.widen(_dropout(embedded, encoder.dropout.p, rng))
    first = annotations.new_zeros(len(last), annotations.size(1) // 2)
    for layer in encoder.layers:
        rightward = _run_gru(layer.rightward, packing, annotations, first)
        leftward = _run_gru(layer.leftward, packing, _Mirror.apply(annotations, mirrored), first)
        annotations = annotations + torch.cat([rightward, _Mirror.apply(leftward, mirrored)], dim=1)
    return annotations, torch.cat([rightward, leftward], dim=1).index_select(0, last)


def _run_gru(gru: nn.Module, packing: Packing, inputs: Tensor, first: Tensor) -> Tensor:
    input_weight, hidden_weight, input_bias, hidden_bias = gru.parameters()
    from_input = linear(inputs, input_weight, input_bias)
    return GruRecurrence.apply(packing, from_input, first, hidden_weight, hidden_bias)


def _dropout(values: Tensor, probability: float, rng: np.random.Generator) -> Tensor:
    """Ten times cheaper than torch's, and on a generator that is this thread's alone."""
    if probability == 0:
        return values
    draws = rng.bit_generator.random_raw(values.numel() // 4 + 1).view(np.uint16)
    kept = torch.from_numpy((draws[: values.numel()] >= int(probability * 2**16)).view(np.uint8))
    return values * kept.view_as(values).to(values.dtype).div_(1 - probability)


class _Mirror(torch.autograd.Function):
    """Reverses each sentence. That undoes itself, so the gradient needs no slow scatter."""

    @staticmethod
    def forward(ctx: Any, values: Tensor, rows: Tensor) -> Tensor:
        ctx.rows = rows
        return values.index_select(0, rows)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:  # type: ignore[override]
        return gradient.index_select(0, ctx.rows), None


class _OutputLoss(torch.autograd.Function):
    """The output layer and the loss, with one array for the logits and their gradient."""

    @staticmethod
    def forward(
        ctx: Any,
        features: Tensor,
        weight: Tensor,
        bias: Tensor,
        targets: np.ndarray,
        smoothing: float,
    ) -> Tensor:
        logits, d_bias = linear(features, weight, bias), torch.zeros(len(bias))
        losses = cross_entropy(as_array(logits), targets, np.float32(smoothing), d_bias.numpy())
        ctx.saved = features, weight, logits, d_bias
        return torch.tensor(losses)

    @staticmethod
    def backward(ctx: Any, d_losses: Tensor) -> tuple[Tensor | None, ...]:  # type: ignore[override]
        features, weight, d_logits, d_bias = ctx.saved
        scale = d_losses[0].item()
        d_features, d_weight = (d_logits @ weight) * scale, d_logits.t() @ (features * scale)
        return d_features, d_weight, d_bias * scale, None, None
