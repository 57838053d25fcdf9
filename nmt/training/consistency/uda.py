"""UDA (Xie et al. 2019): noise on an untranslated sentence should not change its translation."""

from torch import Tensor

from nmt.training.consistency.parts import Lesson, cross_entropy


def uda(lesson: Lesson) -> Tensor:
    (source, previous, wanted), (clean, noised) = lesson.pairs, lesson.untranslated
    guessed_previous, guessed, confidence = lesson.guess([clean])
    trusted = guessed * (confidence >= lesson.settings.confidence)
    return lesson.plus(
        lesson.supervised(lesson.predict(source, previous), wanted),
        cross_entropy(lesson.predict(noised, guessed_previous), trusted),
    )
