"""Contextual features: a frozen pretrained encoder, mixed as in ELMo (Peters et al. 2018)."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from nmt.model.constants import INPUT_SCALE
from nmt.model.embedding import Embedding
from nmt.model.padding import pad
from nmt.tokens import SPECIAL_COUNT

if TYPE_CHECKING:
    from tokenizers import Tokenizer
    from transformers import PreTrainedModel

Ids = tuple[int, ...]
Decode = Callable[[Sequence[int]], str]

_CACHE_BYTES = 2 * 2**30
# Every layer of every unit is held until it is mixed, so a large batch goes in parts.
_UNITS_AT_ONCE = 8192


class ContextualEmbedding(Embedding):
    """A unit's own embedding, plus a learned mix of what the frozen layers make of it."""

    def __init__(self, plain: Embedding, frozen: "FrozenEncoder") -> None:
        vocab_size, size = plain.weight.shape
        super().__init__(vocab_size, size)
        self.weight = plain.weight
        self.frozen = frozen
        self.layer_scores = nn.Parameter(torch.zeros(frozen.depth))
        # At first the features are about as large as the embeddings.
        self.scale = nn.Parameter(torch.full((1,), INPUT_SCALE * size**-0.5))
        self.projection = nn.Linear(frozen.width, size, bias=False)

    def forward(self, tokens: Tensor) -> Tensor:
        embedded = super().forward(tokens)
        parts = tokens.split(max(_UNITS_AT_ONCE // tokens.size(1), 1))
        features = torch.cat([self._features(part) for part in parts]).to(embedded.dtype)
        return embedded.index_put((tokens >= SPECIAL_COUNT,), features, accumulate=True)

    def _features(self, tokens: Tensor) -> Tensor:
        """[units, size], for the tokens that are not special, row after row."""
        sentences = [tuple(id_ for id_ in row if id_ >= SPECIAL_COUNT) for row in tokens.tolist()]
        # Always in fp32, since one cache serves every precision.
        with torch.autocast(tokens.device.type, enabled=False):
            layers = self.frozen.layers(sentences, tokens.device, remember=self.training)
        mixed = (self.layer_scores.softmax(dim=0)[:, None] * layers).sum(dim=1)
        return self.scale * self.projection(mixed)


class _Window(NamedTuple):
    ids: list[int]
    spans: np.ndarray  # [pieces, 2], in characters


class FrozenEncoder:
    """Not a `Module`, so that its weights are never trained, saved or copied with the model's."""

    def __init__(
        self, network: "PreTrainedModel", tokenizer: "Tokenizer", window: int, decode: Decode
    ) -> None:
        """`network` reads at most `window` pieces at once. `decode` spells our source ids."""
        self.network = network.eval().requires_grad_(False)
        self.tokenizer, self.window, self.decode = tokenizer, window, decode
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # a `[SEP]` in the source is only text
        _, _, self.depth, self.width = self._run([[0]], torch.device("cpu")).shape
        self.stored_at: Path | None = None
        self._cache: dict[Ids, Tensor] = {}
        self._room = _CACHE_BYTES

    def __deepcopy__(self, memo: object) -> "FrozenEncoder":
        return self

    def layers(self, sentences: list[Ids], device: torch.device, remember: bool) -> Tensor:
        """Each layer's view of each unit of these sentences: [units, depth, width], in fp16."""
        new = [ids for ids in dict.fromkeys(sentences) if ids not in self._cache]
        found = {ids: self._cache[ids] for ids in sentences if ids in self._cache}
        # A batch changes the last digits. A CPU goes without, so that a run resumes exactly.
        for group in filter(None, [[ids] for ids in new] if device.type == "cpu" else [new]):
            found.update(zip(group, self._read(group, device), strict=True))
        for ids in new:
            # The first to come stay: over epochs, evicting the oldest would never give a hit.
            if remember and found[ids].nbytes <= self._room:
                self._cache[ids] = found[ids].clone()
                self._room -= found[ids].nbytes
        return torch.cat([found[ids].to(device) for ids in sentences])

    def _read(self, sentences: list[Ids], device: torch.device) -> Sequence[Tensor]:
        """A unit gets the mean of the encoder's pieces that share a character with it."""
        texts, spans = zip(*(spell(ids, self.decode) for ids in sentences), strict=True)
        windows = [list(self._windows(text)) for text in texts]
        states = self._run([window.ids or [0] for each in windows for window in each], device)
        places = np.arange(states.size(0) * states.size(1)).reshape(states.shape[:2])
        rows, members, counts = iter(places), [], []
        for units, each in zip(spans, windows, strict=True):
            place = np.concatenate([next(rows)[: len(window.ids)] for window in each])
            starts, ends = np.concatenate([window.spans for window in each]).T
            overlaps = np.maximum(units[:, :1], starts) < np.minimum(units[:, 1:], ends)
            members.append(place[overlaps.nonzero()[1]])
            counts.append(overlaps.sum(axis=1))
        pooled = nn.functional.embedding_bag(
            torch.from_numpy(np.concatenate(members)).long().to(device),
            states.flatten(2).flatten(0, 1),
            torch.from_numpy(np.concatenate([[0], *counts]).cumsum()[:-1]).long().to(device),
            mode="mean",
        )
        return pooled.half().unflatten(1, (self.depth, -1)).split(list(map(len, sentences)))

    def _windows(self, text: str) -> Iterator[_Window]:
        """The text's pieces, in stretches that the network can read and that overlap a little."""
        pieces = self.tokenizer.encode(text)
        ids, spans = np.array(pieces.ids), np.reshape(pieces.offsets, (-1, 2))
        framing = np.array(pieces.special_tokens_mask, dtype=bool)  # such as [CLS] and [SEP]
        inner, room = np.flatnonzero(~framing), self.window - framing.sum()
        for start in range(0, max(len(inner) - room // 4, 1), room - room // 4):
            kept = framing.copy()
            kept[inner[start : start + room]] = True
            yield _Window(ids[kept].tolist(), spans[kept])

    # A search may be the first to move the weights, and training must still be able to use them.
    @torch.inference_mode(False)
    def _run(self, windows: list[list[int]], device: torch.device) -> Tensor:
        """[windows, pieces, depth, width], with each layer normalised to one scale."""
        if self.network.device != device:
            self.network.to(device)
        ids = torch.from_numpy(pad(windows)).to(device)
        mask = torch.from_numpy(pad([[1] * len(window) for window in windows])).to(device)
        outputs = self.network(input_ids=ids, attention_mask=mask, output_hidden_states=True)
        states = torch.stack(outputs.hidden_states, dim=2)
        return nn.functional.layer_norm(states, states.shape[-1:])


def spell(ids: Ids, decode: Decode) -> tuple[str, np.ndarray]:
    """The text of some units, and where each starts and ends in it: [units, 2]."""
    text, spans = "", list[tuple[int, int]]()
    for end in range(1, len(ids) + 1):
        # The bytes of one character have no text until the last, and then all share it.
        if spelled := decode(ids[len(spans) : end]):
            spans += [(len(text), len(text) + len(spelled))] * (end - len(spans))
            text += spelled
    spans += [(0, 0)] * (len(ids) - len(spans))
    return text, np.reshape(spans, (-1, 2))
