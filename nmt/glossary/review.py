"""What is doubtful in a glossary: repeats, conflicts, and entries that a corpus does not follow."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from nmt.corpus.read import Pair
from nmt.glossary.glossary import Glossary
from nmt.glossary.read import Entry
from nmt.glossary.words import as_cleaned, split_words


class Repeat(NamedTuple):
    term: str
    targets: list[str]
    lines: list[int]


class Agreement(NamedTuple):
    term: str
    targets: tuple[str, ...]
    in_sources: int
    in_references: int


def find_repeats(entries: Sequence[Entry], src: str) -> tuple[list[Repeat], list[Repeat]]:
    """Duplicates, where rows give a term the same target, and conflicts, where rows differ."""
    groups: defaultdict[tuple[str, ...], list[Entry]] = defaultdict(list)
    for entry, spelling in zip(entries, as_cleaned([e[0] for e in entries], src), strict=True):
        groups[tuple(split_words(spelling))].append(entry)
    duplicates, conflicts = [], []
    for group in groups.values():
        term = group[0][0]
        lines_of: defaultdict[str, list[int]] = defaultdict(list)
        for target, line in dict.fromkeys(entry[1:] for entry in group):
            lines_of[target].append(line)
        duplicates += [Repeat(term, [text], at) for text, at in lines_of.items() if len(at) > 1]
        lines = sorted({line for _, _, line in group})
        if any(at != lines for at in lines_of.values()):
            conflicts.append(Repeat(term, list(lines_of), lines))
    return duplicates, conflicts


def measure_agreement(glossary: Glossary, pairs: Iterable[Pair]) -> list[Agreement]:
    """The terms that the sources hold, those most often contradicted first."""
    in_sources: Counter[str] = Counter()
    in_references: Counter[str] = Counter()
    for source, reference, _ in pairs:
        for term, is_used in glossary.check_terms(source, reference) if reference else ():
            in_sources[term] += 1
            in_references[term] += is_used
    rows = (Agreement(t, glossary.targets[t], n, in_references[t]) for t, n in in_sources.items())
    return sorted(rows, key=lambda row: (row.in_references - row.in_sources, -row.in_sources))
