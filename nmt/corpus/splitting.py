"""The verdicts that depend on other pairs: duplicates, and the dev and test splits."""

from collections.abc import Iterable

import numpy as np

from nmt.config.data import DataSettings
from nmt.corpus.filters import Verdict, source_key

_MAX_SPLIT_SIZE = 1000
_SPLIT_SHARE = 0.05


def judge(records: np.ndarray, given_sources: Iterable[str], settings: DataSettings) -> np.ndarray:
    """The verdict on each pair. `given_sources` are those of the user's dev and test, cleaned."""
    verdicts, sources = records["verdict"].copy(), records["source"]
    if settings.clean.duplicates:
        kept = np.flatnonzero(verdicts == Verdict.TRAIN)
        _, firsts = np.unique(records["pair"][kept], return_index=True)
        verdicts[np.delete(kept, firsts)] = Verdict.DUPLICATES
    if settings.clean.held_out:
        given = np.array(list(map(source_key, given_sources)), np.uint64)
        verdicts[(verdicts == Verdict.TRAIN) & np.isin(sources, given)] = Verdict.HELD_OUT
    given_splits = ((Verdict.DEV, settings.dev), (Verdict.TEST, settings.test))
    if missing := [split for split, corpus in given_splits if corpus is None]:
        _split_off(missing, verdicts, sources)
    return verdicts


def _split_off(splits: list[Verdict], verdicts: np.ndarray, sources: np.ndarray) -> None:
    """Choose by digest, which is as good as at random and does not depend on the pairs' order."""
    kept = np.flatnonzero(verdicts == Verdict.TRAIN)
    _, firsts, counts = np.unique(sources[kept], return_index=True, return_counts=True)
    # A source with one translation goes first, since the others of a chosen source are lost.
    candidates = kept[firsts[np.argsort(counts, kind="stable")]]
    size = min(max(int(len(candidates) * _SPLIT_SHARE), 1), _MAX_SPLIT_SIZE)
    chosen = candidates[: size * len(splits)]
    verdicts[kept[np.isin(sources[kept], sources[chosen])]] = Verdict.HELD_OUT
    for turn, split in enumerate(splits):
        verdicts[chosen[turn :: len(splits)]] = split
