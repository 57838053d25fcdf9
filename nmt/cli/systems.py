"""The systems that `nmt evaluate` scores, from the models and files that it is given."""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from nmt.cli.batches import full_batches, with_progress
from nmt.cli.console import tell
from nmt.cli.formats import printable_line
from nmt.config.request import Request
from nmt.corpus.read import read_pairs
from nmt.errors import UserError
from nmt.evaluation.systems import CURVES, System, attention_examples
from nmt.evaluation.texts import Texts
from nmt.evaluation.training_text import Imprint, TrainingText, prepared_pairs
from nmt.languages import same_direction

if TYPE_CHECKING:
    from nmt.translator import Alignment, Translator

_LINES_TO_CHOOSE_FROM = 100


def file_system(path: Path, lines: Sequence[str], training: TrainingText | None) -> System:
    return System(printable_line(str(path)), lines, training=training)


def model_system(
    folder: Path,
    translator: "Translator",
    request: Request,
    sources: Sequence[str],
    training: TrainingText | None,
    with_attention: bool,
) -> System:
    """Its lines are those that `nmt translate` would write."""
    lines, cut_off = [], []
    for batch in with_progress(full_batches(sources), len(sources)):
        for translation in translator.translate(batch, **vars(request)):
            lines.append(printable_line(translation.text))
            cut_off.append(translation.cut_off)
    if any(cut_off):
        tell(f"Warning: translations cut off at the length limit: {sum(cut_off)} of {len(lines)}.")
    return System(
        printable_line(str(folder)),
        lines,
        cut_off,
        _alignments(translator, request, sources) if with_attention else (),
        _curves(folder),
        training or _own_training(folder, translator, sources),
    )


def survey_training(
    corpora: Sequence[str],
    texts: Texts,
    src: str,
    tgt: str,
    encoding: str | None,
    columns: str | None,
) -> TrainingText:
    """Without the test set's sources, its references are looked for among the targets."""
    pairs = chain.from_iterable(_pairs(corpus, src, tgt, encoding, columns) for corpus in corpora)
    imprint = Imprint.of(pairs, side=0 if texts.sources else 1)
    if not imprint.word_counts:
        raise UserError(f"There are no pairs in {', '.join(corpora)}. Check what --train names.")
    return imprint.against(*([texts.sources] if texts.sources else texts.references))


def _pairs(
    corpus: str, src: str, tgt: str, encoding: str | None, columns: str | None
) -> Iterable[Sequence[str]]:
    if not Path(corpus).is_dir():
        return (pair[:2] for pair in read_pairs(corpus, src, tgt, encoding, columns))
    from nmt.corpus.prepared import PreparedData

    data = PreparedData.load(Path(corpus))
    if not same_direction(own := (data.settings.src, data.settings.tgt), (src, tgt)):
        raise UserError(
            f"{corpus} was prepared for {own[0]} to {own[1]}, but this evaluation is of {src} to "
            f"{tgt}. Give --train the data that the systems were trained on."
        )
    return prepared_pairs(data)


def _own_training(
    folder: Path, translator: "Translator", sources: Sequence[str]
) -> TrainingText | None:
    imprint, clean = Imprint.load(folder), translator.pipeline.source.clean
    return imprint.against(sources, list(map(clean, sources))) if imprint else None


def _curves(folder: Path) -> list[dict[str, float]]:
    """Empty for a model that is not a run's, or whose curves are damaged."""
    from pydantic import FiniteFloat, TypeAdapter

    point = TypeAdapter(dict[str, int | FiniteFloat])
    try:
        points = map(point.validate_json, (folder / CURVES).read_bytes().splitlines())
        return [each for each in points if "step" in each]
    except (OSError, ValueError):
        return []


def _alignments(
    translator: "Translator", request: Request, sources: Sequence[str]
) -> list["Alignment"]:
    from nmt.text.document import encode_line

    find_terms = None if request.glossary is None else request.glossary.find
    lines = [
        encode_line(translator.pipeline, source, find_terms, request.split)
        for source in sources[:: -(-len(sources) // _LINES_TO_CHOOSE_FROM)]
    ]
    return attention_examples(translator, lines, **vars(request))
