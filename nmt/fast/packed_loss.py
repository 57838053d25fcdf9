"""The training loss of a `Seq2Seq` on the CPU, computed on real tokens only."""

from typing import Any

import numpy as np
import torch
from numpy import ndarray
from torch import Tensor, nn
from torch.nn.functional import embedding, linear

from nmt.fast.candidates import Candidates
from nmt.fast.packing import ROW_MULTIPLE, Packing
from nmt.fast.recurrences import DecoderRecurrence, GruRecurrence, SourceLayout
from nmt.fast.rows import as_array, dropout, gather
from nmt.fast.vocabulary_kernels import cross_entropy
from nmt.model.attention import BahdanauAttention
from nmt.model.constants import INPUT_SCALE
from nmt.model.seq2seq import Seq2Seq


def packed_loss(
    model: Seq2Seq,
    batch: tuple[ndarray, ...],
    candidates: Candidates,
    smoothing: float,
    rng: np.random.Generator,
) -> Tensor:
    """The summed loss with and without smoothing: [2]. The first has a gradient.

    `batch` is the padded source, previous and target ids. `candidates` must hold the last two's.
    The embeddings get sparse gradients.
    """
    source, previous, target = batch
    decoder = model.decoder
    sources, targets = Packing(source, ROW_MULTIPLE), Packing(target, ROW_MULTIPLE)
    annotations, summary = _encode(model, sources, sources.pack(source), rng)
    sentences = sources.rank[targets.order]
    first = gather(decoder.start(summary)[0], sentences)

    if isinstance(decoder.attention, BahdanauAttention):
        layout = SourceLayout(sentences, sources.lengths, sources.offsets)
        keys = decoder.attention.key(annotations)
        attention = decoder.attention.query.weight, decoder.attention.energy.weight[0]
    else:  # the same as attending to one annotation, the summary
        layout = SourceLayout(sentences, np.ones_like(sources.lengths), sources.offsets)
        annotations, keys = summary, summary.new_zeros(len(summary), 1)
        attention = summary.new_zeros(1, summary.size(1)), summary.new_zeros(1)

    table = _look_up(decoder.embedding.weight, candidates.tokens)
    read, written = (candidates.tokens.searchsorted(targets.pack(x)) for x in (previous, target))
    distinct, rows = _distinct(read)
    embedded = dropout(gather(table, distinct) * INPUT_SCALE, decoder.dropout.probability, rng)
    token_gru, context_gru = decoder.token_gru, decoder.context_gru
    assert isinstance(token_gru, nn.GRUCell)  # other cells take the plain path
    top, contexts = DecoderRecurrence.apply(
        targets,
        layout,
        gather(linear(embedded, token_gru.weight_ih, token_gru.bias_ih), rows),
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
        top = top + _run_gru(layer, targets, top, np.arange(len(top)), first)
    from_output, from_token = decoder.readout.weight.split([2 * top.size(1), table.size(1)], dim=1)
    features = gather(linear(embedded, from_token, decoder.readout.bias), rows)
    features = features.addmm(torch.cat([top, contexts], dim=1), from_output.t())
    features = dropout(decoder.norm(features), decoder.dropout.probability, rng)
    bias = decoder.output_bias.index_select(0, torch.from_numpy(candidates.tokens))
    return _OutputLoss.apply(features, table, bias, candidates.weights, written, smoothing)


def _distinct(tokens: ndarray) -> tuple[ndarray, ndarray]:
    """The distinct tokens, and each token's row among them.

    Most tokens of a batch are repeats, which so share one dropout mask and one input product.
    """
    distinct, rows = np.unique(tokens, return_inverse=True)
    return np.append(distinct, distinct[:1].repeat(-len(distinct) % ROW_MULTIPLE)), rows


def _look_up(weight: Tensor, tokens: ndarray) -> Tensor:
    return embedding(torch.from_numpy(tokens), weight, sparse=True)


def _encode(
    model: Seq2Seq, packing: Packing, tokens: ndarray, rng: np.random.Generator
) -> tuple[Tensor, Tensor]:
    encoder, mirrored = model.encoder, packing.mirrored_rows()
    distinct, rows = _distinct(tokens)
    embedded = _look_up(encoder.embedding.weight, distinct) * INPUT_SCALE
    inputs = encoder.widen(dropout(embedded, encoder.dropout.probability, rng))
    first = inputs.new_zeros(len(packing.lengths), inputs.size(1) // 2)
    for layer in encoder.layers:
        rightward = _run_gru(layer.rightward, packing, inputs, rows, first)
        leftward = _run_gru(layer.leftward, packing, inputs, rows[mirrored], first)
        inputs = gather(inputs, rows) + torch.cat([rightward, gather(leftward, mirrored)], dim=1)
        rows = np.arange(packing.size)
    return inputs, gather(torch.cat([rightward, leftward], dim=1), packing.last_rows())


def _run_gru(
    gru: nn.Module, packing: Packing, inputs: Tensor, rows: ndarray, first: Tensor
) -> Tensor:
    """The GRU's states as it reads these `rows` of `inputs`."""
    input_weight, hidden_weight, input_bias, hidden_bias = gru.parameters()
    from_input = gather(linear(inputs, input_weight, input_bias), rows)
    return GruRecurrence.apply(packing, from_input, first, hidden_weight, hidden_bias)


class _OutputLoss(torch.autograd.Function):
    """The output layer and the loss, with one array for the logits and their gradient."""

    @staticmethod
    def forward(
        ctx: Any,
        features: Tensor,
        table: Tensor,
        bias: Tensor,
        weights: ndarray,
        targets: ndarray,
        smoothing: float,
    ) -> Tensor:
        logits, d_bias = features @ table.t(), np.zeros(len(bias), np.float32)
        losses = cross_entropy(
            as_array(logits),
            as_array(bias.float()),
            weights,
            targets,
            np.float32(smoothing),
            d_bias,
        )
        ctx.saved = features, table, logits, torch.from_numpy(d_bias)
        return torch.tensor(losses)

    @staticmethod
    def backward(ctx: Any, d_losses: Tensor) -> tuple[Tensor | None, ...]:
        features, table, d_logits, d_bias = ctx.saved
        scale = d_losses[0].item()
        d_features, d_table = (d_logits @ table).mul_(scale), d_logits.t() @ (features * scale)
        return d_features, d_table, d_bias * scale, None, None, None
