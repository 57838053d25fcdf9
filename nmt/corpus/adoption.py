"""The data settings for training on from a model, whose ids must keep their meaning."""

from nmt.config.data import FILTERS, UNIT_KEYS, DataSettings
from nmt.corpus.sifting import new_segmenters
from nmt.errors import UserError
from nmt.languages import same_direction
from nmt.text.pipeline import Pipeline


def adopt(settings: DataSettings, pipeline: Pipeline) -> DataSettings:
    """The model's languages, units and cleaning, with the user's corpora and filters."""
    theirs = pipeline.settings
    given = {key: getattr(settings, key) for key in settings.model_fields_set}
    src, tgt = given.get("src", theirs.src), given.get("tgt", theirs.tgt)
    if not same_direction((src, tgt), (theirs.src, theirs.tgt)):
        raise UserError(
            f"The model to start from translates {theirs.src} to {theirs.tgt}, and this run {src} "
            f"to {tgt}. Give --src {theirs.src} --tgt {theirs.tgt}, or start from another model."
        )
    adopted = {key: getattr(theirs, key) for key in ("src", "tgt", "vocab_size", *UNIT_KEYS)}
    filters = {name: getattr(settings.clean, name) for name in FILTERS}
    adopted["clean"] = theirs.clean.model_copy(update=filters)
    adopted["max_length"] = given.get("max_length", theirs.max_length)
    return settings.model_copy(update=adopted)


def has_dictionary(pipeline: Pipeline, path: str) -> bool:
    """Whether the pipeline, which stores words and no path, was made with that dictionary."""
    asked = new_segmenters(pipeline.settings.model_copy(update={"dictionary": path}))
    own = pipeline.source.segmenter, pipeline.target.segmenter
    return [each.dictionary for each in asked] == [each.dictionary for each in own]
