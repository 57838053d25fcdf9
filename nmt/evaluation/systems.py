"""A system under evaluation: its translations, and whatever else is known of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from nmt.evaluation.training_text import TrainingText

if TYPE_CHECKING:
    from nmt.text.document import Line
    from nmt.translator import Alignment, Translation, Translator

CURVES = "curves.jsonl"  # in a run's folder
_EXAMPLES = 3
_READABLE_TOKENS = 24
_DRAWABLE_TOKENS = 100


@dataclass(frozen=True)
class System:
    name: str
    lines: Sequence[str]
    cut_off: Sequence[bool] | None = None  # a file of translations does not say
    alignments: Sequence["Alignment"] = ()
    curves: Sequence[Mapping[str, float]] = ()
    training: TrainingText | None = None


def system_of(name: str, translations: Sequence["Translation"], **known: Any) -> System:
    lines = [each.text for each in translations]
    return System(name, lines, [each.cut_off for each in translations], **known)


def attention_examples(
    translator: "Translator", lines: Sequence["Line"], **options: Any
) -> list["Alignment"]:
    """For a few sentences of different lengths, chosen without looking at their translations."""
    if translator.engine.networks.settings[0].attention == "none":
        return []
    segments = [each for line in lines for each in line if 0 < len(each.ids) <= _DRAWABLE_TOKENS]
    segments.sort(key=lambda segment: len(segment.ids))
    segments = [each for each in segments if len(each.ids) <= _READABLE_TOKENS] or segments[:1]
    places = {len(segments) * rank // (_EXAMPLES + 1) for rank in range(1, _EXAMPLES + 1)}
    chosen = [[segment] for place, segment in enumerate(segments) if place in places]
    translations = translator.translate_encoded(chosen, **options | {"alignments": True})
    return [alignment for each in translations for alignment in each.alignments]
