"""Raw corpora to a folder of prepared data.

Three passes stream over the pairs: `sifting` cleans and segments them, `routing` sorts them into
splits and counts words, and `encoding` writes their ids. Memory holds 17 bytes a pair.
"""

import hashlib
import json
import logging
import os
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from uuid import uuid4

import numpy as np

from nmt.config.data import UNIT_KEYS, CleanSettings, DataSettings
from nmt.corpus.adoption import adopt
from nmt.corpus.encoding import PairEncoder, write_arrays
from nmt.corpus.filters import REASONS, Verdict
from nmt.corpus.learning import learn_pipeline
from nmt.corpus.lexicon import Lexicon, learn_lexicon
from nmt.corpus.parallel import map_in_order
from nmt.corpus.prepared import FORMAT, MANIFEST, READABLE, PreparedData, Summary
from nmt.corpus.read import corpus_files
from nmt.corpus.routing import Routed, refuse_heavy_losses, route
from nmt.corpus.sifting import Sifter, raw_batches, read_corpus
from nmt.corpus.splitting import judge
from nmt.corpus.spool import Spool
from nmt.errors import UserError
from nmt.files.atomic import write_text
from nmt.files.folders import owned_folder
from nmt.files.stored import file_digest
from nmt.machine import usable_cores
from nmt.text.cleaning import run_steps
from nmt.text.document import encode_line
from nmt.text.normalize import one_line
from nmt.text.optional import refuse_idle_steps
from nmt.text.pipeline import Pipeline

Pairs = list[tuple[str, str]]

_MAX_THULAC_WORKERS = 2  # its model takes a gigabyte in each


def prepare(
    settings: DataSettings,
    out: Path,
    workers: int | None = None,
    pipeline: Pipeline | None = None,
    digests: dict[str, str] | None = None,
) -> PreparedData:
    """Prepare the corpora in `out`, unless it already holds exactly that.

    Given a model's `pipeline`, the corpora get that model's ids, and only their terms are learnt.
    A caller that has their `fingerprint` gives it as `digests`, which saves reading them again.
    """
    settings = adopt(settings, pipeline) if pipeline else settings
    expected = digests or fingerprint(settings, pipeline)
    with owned_folder(out, "prepared data", input_files(settings)):
        with suppress(UserError):
            existing = PreparedData.load(out)
            if existing.fingerprint == expected and all((out / n).is_file() for n in READABLE):
                logging.getLogger("nmt").info("Reusing the prepared data in %s.", out)
                return existing
            del existing  # Windows cannot replace a file that is mapped
        try:
            with TemporaryFile(dir=out) as scratch:
                manifest = _build(settings, out, scratch, workers or usable_cores(), pipeline)
        except OSError as error:
            raise UserError(f"Cannot write in {out}: {error.strerror or error}.") from error
        manifest = {"format": FORMAT, "fingerprint": expected, **manifest}
        write_text(out / MANIFEST, json.dumps(manifest, ensure_ascii=False))
        return PreparedData.load(out)


def fingerprint(settings: DataSettings, pipeline: Pipeline | None = None) -> dict[str, str]:
    """Digests of the settings, and of what each split's files contain, wherever they are."""
    if not settings.train:
        raise UserError("No training corpus was given. Name one with --train.")
    settings = adopt(settings, pipeline) if pipeline else settings
    # Units count only where they differ from the default, so that stored digests stay true.
    portable, default = settings.portable(), DataSettings()
    usual = {key for key in UNIT_KEYS if getattr(portable, key) == getattr(default, key)}
    described: dict[str, Any] = {"settings": portable.model_dump(mode="json", exclude=usual)}
    if pipeline:
        described["pipeline"] = pipeline.digest()
    for split, corpora in _files(settings).items():
        described[split] = [list(map(_describe, paths)) for paths in corpora]
    return {k: hashlib.sha256(json.dumps(v).encode()).hexdigest() for k, v in described.items()}


def input_files(settings: DataSettings) -> list[Path]:
    return [path for corpora in _files(settings).values() for paths in corpora for path in paths]


def _files(settings: DataSettings) -> dict[str, list[list[Path]]]:
    """The one or two files of each corpus of each split, and the dictionary if there is one."""
    splits = {"train": settings.train, "dev": [settings.dev], "test": [settings.test]}
    files = {
        split: [corpus_files(corpus) for corpus in corpora if corpus is not None]
        for split, corpora in splits.items()
    }
    if settings.dictionary:
        files["dictionary"] = [[Path(settings.dictionary).expanduser()]]
    return files


def _describe(path: Path) -> str:
    """Its content, and the extension that says how to read it."""
    if os.path.exists(path) and not path.is_file():  # noqa: PTH110 (pathlib's raises if forbidden)
        return uuid4().hex  # a pipe can be read only once, so it never counts as unchanged
    return file_digest(path) + "".join(path.suffixes[-2:])


def _build(
    settings: DataSettings, out: Path, scratch: IO[bytes], workers: int, pipeline: Pipeline | None
) -> dict[str, Any]:
    refuse_idle_steps(settings)
    given = {
        split: [pair[:2] for pair in read_corpus(corpus, settings)]
        for split, corpus in ((Verdict.DEV, settings.dev), (Verdict.TEST, settings.test))
        if corpus is not None
    }
    sifter = Sifter(settings, pipeline)
    if settings.segmenter == "thulac":
        workers = min(workers, _MAX_THULAC_WORKERS)
    spool = Spool(scratch, map_in_order(sifter, raw_batches(settings), workers))
    cleaners = sifter.cleaners(spool.segmented)
    given_sources = (
        run_steps(cleaners[0].default_steps, source) for source, _ in chain(*given.values())
    )
    verdicts = judge(spool.records, given_sources, settings)

    # The manifest is written last, so a folder that has one is whole.
    (out / MANIFEST).unlink(missing_ok=True)
    routed = route(spool, verdicts, settings, out)
    refuse_heavy_losses(spool, verdicts, settings, out)

    lexicon = _learn_terms(routed, sifter, settings)
    if pipeline:
        pipeline = replace(pipeline, settings=settings.portable())
    else:
        pipeline = learn_pipeline(settings, cleaners, sifter.segmenters, routed, lexicon)
    pipeline.save(out)
    encoder = PairEncoder(pipeline, lexicon)
    truncated = write_arrays(map_in_order(encoder, spool.batches(verdicts), workers), out)

    held_out = {
        split.label: given.get(split) or routed.split_off[split]
        for split in (Verdict.DEV, Verdict.TEST)
    }
    counts = np.bincount(verdicts, minlength=len(Verdict)).tolist()
    active = {name for cleaner in cleaners for name, _ in cleaner.steps}
    summary = Summary(
        read=len(verdicts),
        changed={
            step: spool.changes[step] for step in CleanSettings.model_fields if step in active
        },
        dropped={reason.label: counts[reason] for reason in REASONS},
        truncated=truncated,
        sizes={"train": counts[Verdict.TRAIN], **{k: len(pairs) for k, pairs in held_out.items()}},
    )
    stored = {name: _store_held_out(name, pairs, pipeline, out) for name, pairs in held_out.items()}
    return {"summary": asdict(summary), **stored}


def _learn_terms(routed: Routed, sifter: Sifter, settings: DataSettings) -> Lexicon:
    source, target = (segmenter.true_words for segmenter in sifter.segmenters)
    pairs = [(source(pair[0]), target(pair[1])) for pair in routed.sample.word_pairs()]
    return learn_lexicon(pairs, settings.src, settings.tgt)


def _store_held_out(name: str, pairs: Pairs, pipeline: Pipeline, out: Path) -> dict[str, list]:
    """Only the sources go through the pipeline: a reference is scored as it stands."""
    rows = (f"{pipeline.source.clean(source)}\t{one_line(target)}\n" for source, target in pairs)
    write_text(out / f"{name}.tsv", "".join(rows))
    return {
        "sources": [source for source, _ in pairs],
        "references": [reference for _, reference in pairs],
        "lines": [encode_line(pipeline, source) for source, _ in pairs],
    }
