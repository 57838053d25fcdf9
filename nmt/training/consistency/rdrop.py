"""R-Drop (Liang et al. 2021): two passes with different dropout should predict the same."""

from torch import Tensor

from nmt.training.consistency.parts import Lesson


def rdrop(lesson: Lesson) -> Tensor:
    source, previous, wanted = lesson.pairs
    first, second = lesson.predict(source.repeat(2, 1), previous.repeat(2, 1)).chunk(2)
    # The mean of the two KL divergences.
    divergence = ((first.exp() - second.exp()) * (first - second)).sum(dim=-1) / 2
    return lesson.plus(
        lesson.supervised((first + second) / 2, wanted), divergence * wanted.sum(dim=-1)
    )
