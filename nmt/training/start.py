"""The weights that a run starts from: random ones, word vectors, or another model's."""

from pathlib import Path

import torch

from nmt.checkpoint.model_folder import load_model, new_model
from nmt.checkpoint.stored_model import load_settings
from nmt.config.load import flatten
from nmt.config.schema import Config
from nmt.corpus.adoption import adopt, has_dictionary
from nmt.corpus.prepared import PreparedData
from nmt.errors import UserError
from nmt.model.seq2seq import Seq2Seq
from nmt.text.pipeline import Pipeline

_TABLES = {"source": "encoder.embedding.weight", "target": "decoder.embedding.weight"}


def following_init(config: Config) -> tuple[Config, Pipeline | None]:
    """The config with the network and the text settings of `train.init`, and that pipeline."""
    if config.train.init is None:
        return config, None
    if _origins(config):
        raise UserError("--init brings its own embeddings. Leave out vectors.source and .target.")
    folder = Path(config.train.init)
    network, pipeline = load_settings(folder), Pipeline.load(folder)
    if config.data.dictionary and not has_dictionary(pipeline, config.data.dictionary):
        raise UserError(
            f"The model of --init was not trained with the words of {config.data.dictionary}, "
            "and keeps its own. Leave out data.dictionary."
        )
    network = network.model_copy(update={"dropout": config.model.dropout})
    following = config.model_copy(update={"model": network, "data": adopt(config.data, pipeline)})
    kept = flatten(following.portable().model_dump())
    for key, asked in flatten(config.portable().model_dump(exclude_unset=True)).items():
        if asked != kept[key] and key not in ("data.src", "data.tgt"):  # zh-CN may become zh
            raise UserError(
                f"The model of --init has {key}={kept[key]}, which cannot become {asked}. "
                "Leave that setting out."
            )
    return following, pipeline


def first_model(config: Config, data: PreparedData) -> Seq2Seq:
    torch.manual_seed(config.train.seed)
    if config.train.init:
        return _initial(Path(config.train.init), config, data.pipeline)
    model = new_model(config.model, data.pipeline)
    for side, origin in _origins(config).items():
        from nmt.vectors.start import starting_table

        weight = model.get_parameter(_TABLES[side]).data
        units, sentences = getattr(data.pipeline, side), getattr(data.train, side)
        table, found = starting_table(origin, units, weight.size(1), sentences, config.train.seed)
        weight[found] = torch.from_numpy(table[found])
    return model


def table_rates(config: Config) -> dict[str, float]:
    """The share of the learning rate for each table that starts from vectors."""
    rate = 0 if config.vectors.freeze else config.vectors.rate
    return {_TABLES[side]: rate for side in _origins(config)}


def _origins(config: Config) -> dict[str, str]:
    return {side: origin for side in _TABLES if (origin := getattr(config.vectors, side))}


def _initial(folder: Path, config: Config, pipeline: Pipeline) -> Seq2Seq:
    model, own = load_model(folder)
    for theirs, ours in ((own.source, pipeline.source), (own.target, pipeline.target)):
        if theirs.subwords.pieces != ours.subwords.pieces:
            raise UserError(
                f"The prepared data has another vocabulary than {folder}. "
                "With --init, give the corpus itself with --train."
            )
    model.settings = config.model
    return model.train().requires_grad_(True)
