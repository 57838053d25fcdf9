"""Walk the model along given translations, for their scores and alignments."""

from collections.abc import Sequence

import numpy as np
import torch

from nmt.model.padding import pad, shift_right
from nmt.model.seq2seq import Seq2Seq
from nmt.tokens import PAD

Followed = tuple[np.ndarray, np.ndarray]


@torch.inference_mode()
def follow(
    model: Seq2Seq, sources: Sequence[Sequence[int]], targets: Sequence[Sequence[int]]
) -> list[Followed]:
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


def follow_together(
    models: Sequence[Seq2Seq], sources: Sequence[Sequence[int]], targets: Sequence[Sequence[int]]
) -> list[Followed]:
    """`follow` for an ensemble: the mean probability, and the mean alignment of those with one."""
    followed = [follow(model, sources, targets) for model in models]
    if len(models) == 1:
        return followed[0]
    attending = [at for at, model in enumerate(models) if model.settings.attention != "none"]
    return [
        (
            np.logaddexp.reduce([log_probs for log_probs, _ in each]) - np.log(len(models)),
            np.mean([each[at][1] for at in attending or [0]], axis=0),
        )
        for each in zip(*followed, strict=True)
    ]
