"""The time loops of training, each as one autograd node.

Autograd would record some thirty operations a step and add up a weight gradient at each. Here a
step is a few matrix products and kernels, and each weight gradient is one product after the loop.
"""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from nmt.fast.packing import ROW_MULTIPLE, Packing
from nmt.fast.rows import as_array
from nmt.fast.step_kernels import attend_backward, attend_forward, gru_backward, gru_forward


class _Rows:
    """One matrix, as a tensor for products and as an array for kernels."""

    def __init__(self, tensor: Tensor) -> None:
        self.tensor = tensor.detach().contiguous()
        self.array = as_array(self.tensor)

    def zeros(self, width: int | None = None) -> "_Rows":
        rows, own_width = self.tensor.shape
        return _Rows(self.tensor.new_zeros(rows, own_width if width is None else width))

    def blank(self) -> "_Rows":
        """To be filled step by step, so only the idle rows at the end need clearing."""
        blank = _Rows(torch.empty_like(self.tensor))
        blank.array[-ROW_MULTIPLE:] = 0
        return blank


class _Chain(_Rows):
    """Each sentence's first state, followed by the packed states of every step."""

    def __init__(self, first: Tensor, rest: Tensor, packing: Packing) -> None:
        super().__init__(torch.cat([first, rest]))
        count = len(first)
        self.first, self.rest = self.tensor[:count], self.tensor[count:]
        self.after = [slice(count + rows.start, count + rows.stop) for rows in packing.steps]
        starts = [0] + [rows.start for rows in self.after]
        self.before = [
            slice(start, start + rows.stop - rows.start)
            for start, rows in zip(starts, packing.steps, strict=False)
        ]


class _Gates:
    """One GRU's gate inputs at every row, and later their gradients."""

    def __init__(self, from_input: _Rows, weight: Tensor, bias: Tensor) -> None:
        self.from_input, self.from_hidden = from_input, from_input.blank()
        self.d_from_input, self.d_from_hidden = from_input.blank(), from_input.blank()
        self.weight, self.transposed, self.bias = weight, weight.t(), as_array(bias.float())

    def forward(self, rows: slice, previous: _Rows, before: slice, state: np.ndarray) -> None:
        torch.mm(previous.tensor[before], self.transposed, out=self.from_hidden.tensor[rows])
        gru_forward(*self._inputs(rows), previous.array[before], state)

    def backward(
        self, rows: slice, previous: _Rows, d_previous: _Rows, before: slice, d_state: np.ndarray
    ) -> None:
        gradients = self.d_from_input.array[rows], self.d_from_hidden.array[rows]
        gru_backward(
            *self._inputs(rows),
            previous.array[before],
            d_state,
            *gradients,
            d_previous.array[before],
        )
        d_previous.tensor[before].addmm_(self.d_from_hidden.tensor[rows], self.weight)

    def weight_gradients(self, previous: Tensor) -> tuple[Tensor, Tensor]:
        return _linear_gradients(self.d_from_hidden.tensor, previous)

    def _inputs(self, rows: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self.from_input.array[rows], self.from_hidden.array[rows], self.bias


def _linear_gradients(d_outputs: Tensor, inputs: Tensor) -> tuple[Tensor, Tensor]:
    return d_outputs.t() @ inputs, d_outputs.sum(dim=0)


class GruRecurrence(torch.autograd.Function):
    """A GRU over packed rows whose input products are already made."""

    @staticmethod
    def forward(
        ctx: Any, packing: Packing, from_input: Tensor, first: Tensor, weight: Tensor, bias: Tensor
    ) -> Tensor:
        gates = _Gates(_Rows(from_input), weight, bias)
        states = _Chain(first, first.new_zeros(packing.size, first.size(1)), packing)
        for rows, before, after in zip(packing.steps, states.before, states.after, strict=True):
            gates.forward(rows, states, before, states.array[after])
        ctx.saved = packing, gates, states
        return states.rest.detach()

    @staticmethod
    def backward(ctx: Any, d_rest: Tensor) -> tuple[Tensor | None, ...]:
        packing, gates, states = ctx.saved
        d_states = _Chain(torch.zeros_like(states.first), d_rest, packing)
        steps = list(zip(packing.steps, states.before, states.after, strict=True))
        for rows, before, after in reversed(steps):
            gates.backward(rows, states, d_states, before, d_states.array[after])
        previous = states.tensor.index_select(0, torch.from_numpy(packing.previous_rows()))
        return None, gates.d_from_input.tensor, d_states.first, *gates.weight_gradients(previous)


class SourceLayout(NamedTuple):
    """Where each decoder row finds its source sentence among the packed annotations."""

    sentences: np.ndarray
    lengths: np.ndarray
    offsets: np.ndarray

    def first(self, rows: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self.sentences[: rows.stop - rows.start], self.lengths, self.offsets


class DecoderRecurrence(torch.autograd.Function):
    """`Decoder.step`'s first layer over packed rows: its states and its contexts."""

    @staticmethod
    def forward(
        ctx: Any,
        packing: Packing,
        source: SourceLayout,
        from_token: Tensor,
        first: Tensor,
        keys: Tensor,
        annotations: Tensor,
        query_weight: Tensor,
        energy: Tensor,
        context_weight: Tensor,
        context_bias: Tensor,
        *hidden_parameters: Tensor,
    ) -> tuple[Tensor, Tensor]:
        token_gru = _Gates(_Rows(from_token), *hidden_parameters[:2])
        context_gru = _Gates(token_gru.from_input.blank(), *hidden_parameters[2:])
        halfway = token_gru.from_input.zeros(first.size(1))  # the state between the two GRUs
        states = _Chain(first, halfway.tensor, packing)
        queries, contexts = halfway.zeros(keys.size(1)), halfway.zeros()
        alignment = np.empty((packing.size, source.lengths.max()), np.float32)
        memory = _Rows(keys).array, _Rows(annotations).array, as_array(energy.float())

        def attention_inputs(rows: slice) -> tuple[np.ndarray, ...]:
            return queries.array[rows], *source.first(rows), *memory, alignment[rows]

        to_query, from_context = query_weight.t(), context_weight.t()
        for rows, before, after in zip(packing.steps, states.before, states.after, strict=True):
            token_gru.forward(rows, states, before, halfway.array[rows])
            torch.mm(halfway.tensor[rows], to_query, out=queries.tensor[rows])
            attend_forward(*attention_inputs(rows), contexts.array[rows])
            gate_inputs = context_gru.from_input.tensor[rows]
            torch.addmm(context_bias, contexts.tensor[rows], from_context, out=gate_inputs)
            context_gru.forward(rows, halfway, rows, states.array[after])

        def backward(d_rest: Tensor, d_outputs: Tensor) -> tuple[Tensor, ...]:
            d_states = _Chain(torch.zeros_like(first), d_rest, packing)
            d_halfway, d_queries = halfway.zeros(), queries.zeros()
            d_contexts = _Rows(d_outputs.clone())
            d_memory = [np.zeros(part.shape, np.float32) for part in memory]
            steps = list(zip(packing.steps, states.before, states.after, strict=True))
            for rows, before, after in reversed(steps):
                context_gru.backward(rows, halfway, d_halfway, rows, d_states.array[after])
                d_gate_inputs = context_gru.d_from_input.tensor[rows]
                d_contexts.tensor[rows].addmm_(d_gate_inputs, context_weight)
                d_attended = d_contexts.array[rows], d_queries.array[rows]
                attend_backward(*attention_inputs(rows), *d_attended, *d_memory)
                d_halfway.tensor[rows].addmm_(d_queries.tensor[rows], query_weight)
                token_gru.backward(rows, states, d_states, before, d_halfway.array[rows])
            d_keys, d_annotations, d_energy = (torch.from_numpy(part) for part in d_memory)
            previous = states.tensor.index_select(0, torch.from_numpy(packing.previous_rows()))
            return (
                token_gru.d_from_input.tensor,
                d_states.first,
                d_keys,
                d_annotations,
                d_queries.tensor.t() @ halfway.tensor,
                d_energy,
                *_linear_gradients(context_gru.d_from_input.tensor, contexts.tensor),
                *token_gru.weight_gradients(previous),
                *context_gru.weight_gradients(halfway.tensor),
            )

        ctx.gradients = backward
        return states.rest.detach(), contexts.tensor.detach()

    @staticmethod
    def backward(ctx: Any, *d_outputs: Tensor) -> tuple[Tensor | None, ...]:
        return None, None, *ctx.gradients(*d_outputs)
