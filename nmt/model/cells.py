"""The recurrent cells that `model.cell` chooses from. Each carries its state as one tensor."""

import torch
from torch import Tensor, nn


class Cell(nn.Module):
    """`cell(inputs, state)` is the next state. A GRU's or plain RNN's state is also its output."""

    def start(self, output: Tensor) -> Tensor:
        return output

    def output(self, state: Tensor) -> Tensor:
        return state


class GRUCell(nn.GRUCell, Cell):
    """Cho et al. 2014."""


class RNNCell(nn.RNNCell, Cell):
    """Elman 1990: tanh(W inputs + U state), with no gate."""


class LSTMCell(nn.LSTMCell, Cell):
    """Hochreiter and Schmidhuber 1997. Its state is its output beside its memory cell."""

    def start(self, output: Tensor) -> Tensor:
        return torch.cat([output, torch.zeros_like(output)], dim=-1)

    def output(self, state: Tensor) -> Tensor:
        return state[:, : self.hidden_size]

    def forward(self, inputs: Tensor, state: Tensor) -> Tensor:  # type: ignore[override]
        output, memory = state.chunk(2, dim=-1)
        return torch.cat(super().forward(inputs, (output, memory.contiguous())), dim=-1)


# The decoder takes one step at a time, and the encoder reads a whole sentence in one call.
STEP_CELLS: dict[str, type[Cell]] = {"gru": GRUCell, "lstm": LSTMCell, "rnn": RNNCell}
SEQUENCE_CELLS: dict[str, type[nn.Module]] = {"gru": nn.GRU, "lstm": nn.LSTM, "rnn": nn.RNN}
