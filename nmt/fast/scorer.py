"""`PlainScorer` for the CPU: frozen products, kernels, and one copy of each source sentence."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy import ndarray

from nmt.config.schema import ModelSettings
from nmt.fast.packing import Packing
from nmt.fast.products import Product, make_product
from nmt.fast.step_kernels import attend_forward, gru_forward
from nmt.fast.support import GRU_PARTS
from nmt.fast.vocabulary_kernels import layer_norm, predict
from nmt.model.constants import INPUT_SCALE, NORM_EPSILON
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
    def __init__(self, weights: Mapping[str, ndarray], name: str, precision: str) -> None:
        """`name` has a place for the part's own, as `decoder.token_gru.{}` does."""
        input_weight, hidden_weight, input_bias, self.bias = (
            weights[name.format(part)] for part in GRU_PARTS
        )
        self.from_input = make_product(input_weight, input_bias, precision)
        self.from_hidden = make_product(hidden_weight, None, precision)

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
    def __init__(
        self, settings: ModelSettings, weights: Mapping[str, ndarray], precision: str
    ) -> None:
        """`weights` are those of a `Seq2Seq`, by name."""

        def linear(name: str) -> Product:
            return make_product(weights[f"{name}.weight"], weights.get(f"{name}.bias"), precision)

        def gru(name: str) -> _Gru:
            return _Gru(weights, name, precision)

        self.source_table = weights["encoder.embedding.weight"] * INPUT_SCALE
        self.widen = linear("encoder.widen") if "encoder.widen.weight" in weights else None
        self.encoder = [
            [gru(f"encoder.layers.{layer}.{way}.{{}}_l0") for way in ("rightward", "leftward")]
            for layer in range(settings.encoder_layers)
        ]
        self.bridge = linear("decoder.bridge")
        self.token_gru, self.context_gru = (
            gru("decoder.token_gru.{}"),
            gru("decoder.context_gru.{}"),
        )
        self.upper_layers = [
            gru(f"decoder.upper_layers.{layer}.{{}}")
            for layer in range(settings.decoder_layers - 1)
        ]
        self.attends = settings.attention == "bahdanau"
        if self.attends:
            self.query, self.key = (linear(f"decoder.attention.{x}") for x in ("query", "key"))
            self.energy = weights["decoder.attention.energy.weight"][0]

        table = weights["decoder.embedding.weight"]
        from_output, from_token = np.hsplit(weights["decoder.readout.weight"], [-table.shape[1]])
        self.readout = make_product(from_output, weights["decoder.readout.bias"], precision)
        self.norm = weights["decoder.norm.weight"], weights["decoder.norm.bias"]
        self.output = make_product(table, weights["decoder.output_bias"], precision)
        # What depends on the last token alone is looked up.
        self.token_features = make_product(from_token, None, precision)(table * INPUT_SCALE)
        self.token_gates = self.token_gru.from_input(table * INPUT_SCALE)

    def start(self, source: ndarray) -> _State:
        packing = Packing(source)
        mirrored, last = packing.mirrored_rows(), packing.last_rows()
        tokens, rows = np.unique(packing.pack(source), return_inverse=True)
        annotations = self.source_table.take(tokens, axis=0)  # each distinct token once
        annotations = self.widen(annotations) if self.widen else annotations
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
        layer_norm(features, *self.norm, np.float32(NORM_EPSILON))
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
