"""The whole translator network."""

import torch
from torch import Tensor, nn

from nmt.config.schema import ModelSettings
from nmt.model.attention import Memory
from nmt.model.decoder import Decoder
from nmt.model.encoder import Encoder
from nmt.tokens import PAD


class Seq2Seq(nn.Module):
    def __init__(self, settings: ModelSettings, source_vocab: int, target_vocab: int) -> None:
        super().__init__()
        self.settings = settings
        self.encoder = Encoder(settings, source_vocab)
        self.decoder = Decoder(settings, target_vocab)

    @property
    def device(self) -> torch.device:
        return self.decoder.output_bias.device

    def set_dropout(self, probability: float) -> None:
        self.encoder.dropout.set(probability)
        self.decoder.dropout.set(probability)

    def start(self, source: Tensor) -> tuple[list[Tensor], Memory]:
        """Padded ids [batch, length] to the decoder's first state and what it may look at."""
        return self.start_from(self.encoder.embed(source), source == PAD)

    def start_from(self, embedded: Tensor, padding: Tensor) -> tuple[list[Tensor], Memory]:
        annotations, summary = self.encoder(embedded, (~padding).sum(dim=1))
        memory = self.decoder.attention.remember(annotations, summary, padding)
        return self.decoder.start(summary), memory

    def forward(self, source: Tensor, previous: Tensor) -> tuple[Tensor, Tensor]:
        """Teacher forcing: the decoder reads `previous` [batch, steps], whatever it predicts.

        Gives logits [batch, steps, vocabulary] and alignments [batch, steps, source length].
        """
        hidden, memory = self.start(source)
        return self.decode(hidden, memory, self.decoder.embed(previous))

    def decode(
        self, hidden: list[Tensor], memory: Memory, embedded: Tensor
    ) -> tuple[Tensor, Tensor]:
        """One decoder step for each token of `embedded` [batch, steps, embedding]."""
        outputs, alignments = [], []
        for token in embedded.unbind(dim=1):
            hidden, output, alignment = self.decoder.step(token, hidden, memory)
            outputs.append(output)
            alignments.append(alignment)
        logits = self.decoder.logits(torch.stack(outputs, dim=1), embedded)
        return logits, torch.stack(alignments, dim=1)
