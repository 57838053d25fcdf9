"""The encoder: a source sentence to one annotation a token."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from nmt.config.schema import ModelSettings
from nmt.model.cells import SEQUENCE_CELLS
from nmt.model.dropout import Dropout
from nmt.model.embedding import Embedding


class Bidirectional(nn.Module):
    """Two RNNs that read a padded batch in opposite directions, each up to its padding.

    Packing the batch would do the same, but needs the lengths on the host, which stalls a GPU.
    """

    def __init__(self, cell: str, input_size: int, output_size: int) -> None:
        super().__init__()
        self.rightward = SEQUENCE_CELLS[cell](input_size, output_size // 2, batch_first=True)
        self.leftward = SEQUENCE_CELLS[cell](input_size, output_size // 2, batch_first=True)

    def forward(self, inputs: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """[batch, length, input] to the states [batch, length, output] and the final ones."""
        last = (lengths - 1).clamp(min=0)[:, None]
        mirrored = (last - torch.arange(inputs.size(1), device=inputs.device)).clamp(min=0)

        # Autocast may run cuDNN's RNNs in fp16, whose gradients underflow without loss scaling.
        with torch.autocast(inputs.device.type, enabled=False):
            rightward, _ = self.rightward(inputs.float())
            leftward, _ = self.leftward(_at(inputs.float(), mirrored))
        states = torch.cat([rightward, _at(leftward, mirrored)], dim=-1)
        final = torch.cat([_at(rightward, last), _at(leftward, last)], dim=-1)
        return states, final.squeeze(1)


def _at(vectors: Tensor, positions: Tensor) -> Tensor:
    """From [batch, length, size], each row's vectors at its `positions` [batch, count]."""
    return vectors.gather(1, positions[..., None].expand(-1, -1, vectors.size(2)))


class Encoder(nn.Module):
    def __init__(self, settings: ModelSettings, vocab_size: int) -> None:
        super().__init__()
        embedding_size, hidden_size = settings.embedding_size, settings.hidden_size
        self.embedding = Embedding(vocab_size, embedding_size)
        self.dropout = Dropout(settings.dropout or 0)
        self.widen = (
            nn.Identity()
            if embedding_size == hidden_size
            else nn.Linear(embedding_size, hidden_size, bias=False)
        )
        self.layers: Iterable[Bidirectional] = nn.ModuleList(  # type: ignore[assignment]
            Bidirectional(settings.cell, hidden_size, hidden_size)
            for _ in range(settings.encoder_layers)
        )

    def embed(self, source: Tensor) -> Tensor:
        return self.dropout(self.embedding(source))

    def forward(self, embedded: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """[batch, length, embedding] to annotations [batch, length, hidden] and row summaries."""
        annotations = self.widen(embedded)
        for layer in self.layers:
            states, summary = layer(annotations, lengths)
            # Keeping the word itself in its annotation makes attention quicker to learn.
            annotations = annotations + states
        return annotations, summary
