"""Synthetic pairs from text in the target language (Sennrich et al. 2016)."""

import logging
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from nmt.config.recipes import ConsistencySettings, MonoSettings
from nmt.config.schema import Config
from nmt.corpus.monolingual import read_monolingual
from nmt.corpus.prepare import prepare
from nmt.corpus.prepared import PreparedData
from nmt.corpus.read import read_pairs
from nmt.errors import UserError
from nmt.files.atomic import atomic_writer
from nmt.translator import Translator

REVERSE = "reverse"
SYNTHETIC = "synthetic"
# Of a budget in minutes, translating may take this share.
_TRANSLATING_SHARE = 0.15
_LINES_AT_ONCE = {"cpu": 2000, "other": 50_000}


class Round(NamedTuple):
    """Lines to translate once."""

    lines: list[str]
    is_sampled: bool


def reverse_config(config: Config, prepared: Path) -> Config:
    """The same recipe from the target language to the source, on its share of the budget."""
    data, train, share = config.data, config.train, config.mono.reverse_share
    swapped = {
        "src": data.tgt,
        "tgt": data.src,
        "source_units": data.target_units,
        "target_units": data.source_units,
    }
    budget = {
        "minutes": train.minutes and train.minutes * share,
        "steps": train.steps and max(round(train.steps * share), 1),
    }
    vectors = {"source": config.vectors.target, "target": config.vectors.source}
    uses_source_text = config.consistency.needs_untranslated
    groups = {
        "data": data.model_copy(update=swapped | _corpora(prepared, prepared / "train.tsv", "2,1")),
        "model": config.model.model_copy(update={"contextual": None}),
        "train": train.model_copy(update=budget | {"init": None}),
        "augment": config.augment.model_copy(update={"synonyms": "corpus"}),
        "vectors": config.vectors.model_copy(update=vectors),
        "mono": MonoSettings(),
        "consistency": ConsistencySettings() if uses_source_text else config.consistency,
    }
    return config.model_copy(update=groups)


def texts_to_translate(config: Config, data: PreparedData) -> list[Round]:
    """The untranslated lines, and for round trips the pairs' targets."""
    mono, side = config.mono, data.pipeline.target
    rounds = []
    if mono.target:
        held_out = chain(data.dev.references, data.test.references)
        lines = read_monolingual(Path(mono.target), side, held_out, config.data.encoding)
        is_sampled = mono.decoding == "sample"
        rounds += [Round(lines, is_sampled)] * (mono.samples if is_sampled else 1)
    if mono.round_trips:
        pairs = read_pairs(
            str(data.folder / "train.tsv"), data.settings.src, side.language, "utf-8", "1,2"
        )
        # Beam search would give back the sources that the reverse model has learnt.
        rounds += [Round([pair.target for pair in pairs], is_sampled=True)] * mono.round_trips
    return rounds


def back_translate(config: Config, rounds: list[Round], data: PreparedData, out: Path) -> None:
    """Write the pairs to `synthetic.tsv`, and prepare them with the real data's pipeline."""
    corpus = out / f"{SYNTHETIC}.tsv"
    with atomic_writer(corpus) as file:
        for source, target in _translations(config, rounds, out / REVERSE):
            file.write(f"{source}\t{target}\n".encode())
    if not corpus.stat().st_size:
        raise UserError(
            "The reverse model has learnt too little to finish any translation. Run again with a "
            "larger budget."
        )
    lenient = _corpora(data.folder, corpus, "1,2") | {"max_dropped": 1}
    settings = config.data.model_copy(update=lenient)
    synthetic = prepare(settings, out / SYNTHETIC, config.train.threads, data.pipeline)
    logging.getLogger("nmt").info("Kept %s pairs of %s.", f"{len(synthetic.train):,}", corpus)


def _translations(config: Config, rounds: list[Round], folder: Path) -> Iterator[tuple[str, str]]:
    train = config.train
    translator = Translator.load(folder, train.device, "auto", train.threads, train.fast)
    size = _LINES_AT_ONCE["cpu" if translator.engine.networks.device == "cpu" else "other"]
    batches = [
        Round(lines[at : at + size], is_sampled)
        for lines, is_sampled in rounds
        for at in range(0, len(lines), size)
    ]
    total = sum(len(batch.lines) for batch in batches)
    logging.getLogger("nmt").info("Back-translating %s lines.", f"{total:,}")
    began = time.perf_counter()
    for number, (lines, is_sampled) in enumerate(batches):
        if train.minutes and time.perf_counter() - began > train.minutes * 60 * _TRANSLATING_SHARE:
            left = sum(len(batch.lines) for batch in batches[number:])
            logging.getLogger("nmt").info("--minutes leaves no time for %s of them.", f"{left:,}")
            return
        seed = train.seed * len(batches) + number
        found = translator.translate(lines, sample_seed=seed if is_sampled else None)
        for line, translation in zip(lines, found, strict=True):
            if not translation.cut_off:
                yield translation.text, line


def _corpora(prepared: Path, train: Path, columns: str) -> dict[str, object]:
    held_out = {split: str(prepared / f"{split}.tsv") for split in ("dev", "test")}
    return {"train": (str(train),), **held_out, "encoding": "utf-8", "columns": columns}
