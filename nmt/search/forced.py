"""Walk the model along given translations, for their scores and alignments."""

from collections.abc import Sequence

import numpy as np
import torch

from nmt.model.seq2seq import Seq2Seq, pad, shift_right
from nmt.tokens import PAD


@torch.inference_mode()
def follow(
    model: Seq2Seq, sources: Sequence[Sequence[int]], targets: Sequence[Sequence[int]]
) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each target, its tokens' log-probabilities and its alignment [target, source]."""
    padded = pad(targets)
    source, previous, target = (
        torch.from_numpy(ids).to(model.device)
        for ids in (pad(sources), shift_right(padded), padded)
    )
    logits, alignments = model(source, previous)
    losses = torch.nn.functional.cross_entropy(
        logits.flatten(0, 1), target.flatten(), ignore_index=PAD, reduction="none"
    )
    return [
        (-loss[: len(target_ids)], alignment[: len(target_ids), : len(source_ids)])
        for loss, alignment, source_ids, target_ids in zip(
            losses.view_as(target).cpu().numpy(),
            alignments.cpu().numpy(),
            sources,
            targets,
            strict=True,
        )
    ]
