"""Terms and the translations that they must get."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from nmt.errors import UserError
from nmt.glossary.matching import Match, Matcher
from nmt.glossary.read import read_entries
from nmt.glossary.words import as_cleaned, plain_marks
from nmt.limits import MAX_TERM_CHARACTERS
from nmt.text import normalize
from nmt.text.spans import Span

Targets = str | Iterable[str]

_ASIDE = re.compile(r"(?:(?<=\S) |(?<=[^ -~]))\([^()]*\)")


class TermCount(NamedTuple):
    in_output: int
    in_source: int


class Glossary:
    def __init__(
        self,
        entries: Mapping[str, Targets] | Iterable[tuple[str, Targets]],
        src: str = "en",
        tgt: str = "zh",
    ) -> None:
        """Terms and targets are taken literally. A term may repeat, or have a list of targets."""
        self.src, self.tgt = src, tgt
        self.targets: dict[str, tuple[str, ...]] = {}
        for term, given in entries.items() if isinstance(entries, Mapping) else entries:
            targets = _checked(term, given)
            if term in self.targets or len(targets) > 1:
                targets = tuple(dict.fromkeys(self.targets.get(term, ()) + targets))
            self.targets[term] = targets
        self._matcher = _matcher_for(list(self.targets), src)

    @classmethod
    def load(
        cls,
        path: str | Path,
        src: str = "en",
        tgt: str = "zh",
        encoding: str | None = None,
        columns: str | None = None,
    ) -> "Glossary":
        entries = read_entries(Path(path), src, tgt, encoding, columns)
        return cls(((term, target) for term, target, _ in entries), src, tgt)

    def find(self, text: str) -> list[Span]:
        """The terms in a cleaned source text: sorted, and without overlaps."""
        matches = self._matcher.find(text)
        return [Span(match.start, match.end, self._targets_of(match), "term") for match in matches]

    def count_terms(self, source: str, output: str) -> TermCount:
        """How many terms a translation has, of those in its raw source."""
        used = [is_used for _, is_used in self.check_terms(source, output)]
        return TermCount(sum(used), len(used))

    def check_terms(self, source: str, output: str) -> list[tuple[str, bool]]:
        """Each term in a raw source, and whether the translation has a target left for it."""
        matches = self._matcher.find(as_cleaned([source], self.src)[0])
        if not matches:
            return []
        wanted = [self._targets_of(match) for match in matches]
        targets = list(dict.fromkeys(target for choices in wanted for target in choices))
        matcher = Matcher(self.tgt, segment=False)
        for spelling, target in zip(as_cleaned(targets, self.tgt), targets, strict=True):
            matcher.add(spelling, target)
        written = matcher.find(as_cleaned([output], self.tgt)[0])
        unclaimed = Counter(tuple(match.terms) for match in written)
        groups = {target: group for group in unclaimed for target in group}
        used = [False] * len(matches)
        # A term with one target goes first, or a term that has a choice could take it.
        for index in sorted(range(len(matches)), key=lambda index: len(wanted[index])):
            for group in filter(None, map(groups.get, wanted[index])):
                if unclaimed[group] and not used[index]:
                    unclaimed[group] -= 1
                    used[index] = True
        return [(match.terms[0], is_used) for match, is_used in zip(matches, used, strict=True)]

    def _targets_of(self, match: Match) -> tuple[str, ...]:
        if len(match.terms) == 1:
            return self.targets[match.terms[0]]
        return tuple(dict.fromkeys(text for term in match.terms for text in self.targets[term]))


def _checked(term: str, given: Targets) -> tuple[str, ...]:
    targets = (given,) if isinstance(given, str) or not isinstance(given, Iterable) else (*given,)
    for text in (term, *(targets or [""])):
        is_text = isinstance(text, str) and text.strip() and len(text) <= MAX_TERM_CHARACTERS
        if not is_text or not (text.isprintable() or normalize.one_line(text) == text):
            raise UserError(
                f"The glossary entry {term!r:.80} needs a term and a translation, each one line of "
                f"1 to {MAX_TERM_CHARACTERS:,} characters."
            )
    return targets


def _matcher_for(terms: list[str], language: str) -> Matcher:
    matcher = Matcher(language)
    spellings = as_cleaned(terms, language)
    for spelling, term in zip(spellings, terms, strict=True):
        matcher.add(spelling, term)
        if spelling != term and plain_marks(term) != spelling:  # a cleaning step may be off
            matcher.add(plain_marks(term), term)
    # `艾滋病（AIDS）` also stands for `艾滋病`, unless that has its own entry.
    shortened = [
        (_ASIDE.sub("", spelling), term)
        for spelling, term in zip(spellings, terms, strict=True)
        if "(" in spelling
    ]
    for spelling, term in [pair for pair in shortened if not matcher.has(pair[0])]:
        matcher.add(spelling, term)
    return matcher
