"""`PlainScorer` for the CPU: frozen products, kernels, and one copy of each source sentence."""

from typing import NamedTuple

import numpy as np
import torch
from numpy import ndarray
from torch import nn

from nmt.fast.packing import Packing
from nmt.fast.products import Product, make_product
from nmt.fast.step_kernels import attend_forward, gru_forward
from nmt.fast.vocabulary_kernels import layer_norm, predict
from nmt.model.attention import BahdanauAttention
from nmt.model.embedding import INPUT_SCALE
from nmt.model.seq2seq import Seq2Seq
from nmt.search.scorer import Prediction
from nmt.tokens import SPECIAL_COUNT

# Logits are made for so many rows at a time, which keeps them in the processor's cache.
_LOGIT_ROWS = 192


class _Memory(NamedTuple):
    lengths: ndarray
    offsets: ndarray
    keys: ndarray
    annotations: ndarray


class _State(NamedTuple):
    hidden: list[ndarray]
    sentences: ndarray  # each row's rank in the packed memory
    memory: _Memory

    def select(self, rows: ndarray) -> "_State":
        hidden = [layer.take(rows, axis=0) for layer in self.hidden]
        return _State(hidden, self.sentences[rows], self.memory)


class _Gru:
    def __init__(self, gru: nn.Module, precision: str) -> None:
        input_weight, hidden_weight, input_bias, hidden_bias = (p.data for p in gru.parameters())
        self.from_input = make_product(input_weight, input_bias, precision)
        self.from_hidden = make_product(hidden_weight, None, precision)
        self.bias = hidden_bias.numpy()

    def step(self, from_input: ndarray, previous: ndarray) -> ndarray:
        state = np.empty_like(previous)
        gru_forward(from_input, self.from_hidden(previous), self.bias, previous, state)
        return state

    def run(self, packing: Packing, from_input: ndarray) -> ndarray:
        states = [np.zeros((len(packing.lengths), len(self.bias) // 3), np.float32)]
        for rows in packing.steps:
            states.append(self.step(from_input[rows], states[-1][: rows.stop - rows.start]))
        return np.concatenate(states[1:])


class FastScorer:
    def __init__(self, model: Seq2Seq, precision: str) -> None:
        def frozen(layer: nn.Linear) -> Product:
            bias = None if layer.bias is None else layer.bias.data
            return make_product(layer.weight.data, bias, precision)

        encoder, decoder = model.encoder, model.decoder
        with torch.no_grad():
            self.source_table = encoder.widen(encoder.embedding.weight * INPUT_SCALE).numpy()
            target_table = (decoder.embedding.weight * INPUT_SCALE).numpy()
        self.encoder = [
            (_Gru(layer.rightward, precision), _Gru(layer.leftward, precision))
            for layer in encoder.layers
        ]
        self.bridge = frozen(decoder.bridge)
        from_output, from_token = decoder.readout.weight.data.tensor_split(
            [-target_table.shape[1]], dim=1
        )
        self.readout = make_product(from_output, decoder.readout.bias.data, precision)
        self.token_features = make_product(from_token, None, precision)(target_table)
        self.token_gru = _Gru(decoder.token_gru, precision)
        self.token_gates = self.token_gru.from_input(target_table)
        self.context_gru = _Gru(decoder.context_gru, precision)
        self.upper_layers = [_Gru(layer, precision) for layer in decoder.upper_layers]
        self.attends = isinstance(decoder.attention, BahdanauAttention)
        if isinstance(decoder.attention, BahdanauAttention):
            self.query, self.key = frozen(decoder.attention.query), frozen(decoder.attention.key)
            self.energy = decoder.attention.energy.weight.data[0].numpy()
        norm = decoder.norm
        self.norm = norm.weight.data.numpy(), norm.bias.data.numpy(), np.float32(norm.eps)
        self.output = make_product(
            decoder.embedding.weight.data, decoder.output_bias.data, precision
        )

    def start(self, source: ndarray) -> _State:
        packing = Packing(source)
        mirrored, last = packing.mirrored_rows(), packing.last_rows()
        tokens, rows = np.unique(packing.pack(source), return_inverse=True)
        annotations = self.source_table.take(tokens, axis=0)  # each distinct token once
        for right, left in self.encoder:
            rightward = right.run(packing, right.from_input(annotations).take(rows, axis=0))
            leftward = left.run(packing, left.from_input(annotations).take(rows[mirrored], axis=0))
            annotations, rows = annotations.take(rows, axis=0), np.arange(len(rows))
            annotations += np.concatenate([rightward, leftward.take(mirrored, axis=0)], axis=1)
        summary = np.concatenate([rightward[last], leftward[last]], axis=1)
        first = np.tanh(self.bridge(summary))[packing.rank]
        visible = (self.key(annotations), annotations) if self.attends else (summary, summary)
        memory = _Memory(packing.lengths, packing.offsets, *visible)
        return _State([first] * (1 + len(self.upper_layers)), packing.rank, memory)

    def step(self, tokens: ndarray, state: _State, count: int) -> tuple[Prediction, _State]:
        features, state = self._advance(tokens, state)
        return self._predict(features, count), state

    def logits(self, tokens: ndarray, state: _State) -> tuple[ndarray, _State]:
        features, state = self._advance(tokens, state)
        return self.output(features), state

    def _advance(self, tokens: ndarray, state: _State) -> tuple[ndarray, _State]:
        halfway = self.token_gru.step(self.token_gates.take(tokens, axis=0), state.hidden[0])
        context = self._context(halfway, state)
        top = self.context_gru.step(self.context_gru.from_input(context), halfway)
        hidden = [top]
        for layer, previous in zip(self.upper_layers, state.hidden[1:], strict=True):
            hidden.append(layer.step(layer.from_input(top), previous))
            top = top + hidden[-1]
        features = self.readout(np.concatenate([top, context], axis=1))
        features += self.token_features.take(tokens, axis=0)
        layer_norm(features, *self.norm)
        return features, _State(hidden, state.sentences, state.memory)

    def _context(self, halfway: ndarray, state: _State) -> ndarray:
        if not self.attends:
            return state.memory.annotations[state.sentences]
        alignment = np.empty((len(halfway), state.memory.lengths[0]), np.float32)
        context = np.empty_like(halfway)
        queries = self.query(halfway)
        attend_forward(queries, state.sentences, *state.memory, self.energy, alignment, context)
        return context

    def _predict(self, features: ndarray, count: int) -> Prediction:
        shape = len(features), min(count, len(self.token_gates) - SPECIAL_COUNT)
        special = np.empty((len(features), SPECIAL_COUNT), np.float32)
        best, tokens = np.empty(shape, np.float32), np.empty(shape, np.int64)
        for start in range(0, len(features), _LOGIT_ROWS):
            rows = slice(start, start + _LOGIT_ROWS)
            predict(self.output(features[rows]), special[rows], best[rows], tokens[rows])
        return Prediction(special, best, tokens)
