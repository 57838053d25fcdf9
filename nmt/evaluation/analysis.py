"""Every figure of an evaluation. The report, the JSON and the terminal all show these."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from operator import ne
from typing import TYPE_CHECKING, Any

from nmt.evaluation.bootstrap import RESAMPLES, SEED, Estimate, estimate, judge
from nmt.evaluation.breakdowns import by_frequency, by_length
from nmt.evaluation.metrics import Scorer, Statistics
from nmt.evaluation.systems import System
from nmt.evaluation.terms import score_terms
from nmt.evaluation.words import count_words, repeats, unit_of, words_of

if TYPE_CHECKING:
    from nmt.glossary import Glossary

Figures = dict[str, Any]
Faults = dict[str, set[int] | None]  # the lines with each; None where it cannot be known


@dataclass(frozen=True)
class Analysis:
    figures: Figures  # ready to be JSON
    sources: Sequence[str]
    references: Sequence[Sequence[str]]
    systems: Sequence[System]
    lengths: list[int]
    line_chrf: list[list[float]]  # [system][line]
    faults: list[Faults]


def analyse(
    systems: Sequence[System],
    sources: Sequence[str],
    references: Sequence[Sequence[str]],
    src: str,
    tgt: str,
    *,
    pairs: Iterable[tuple[int, int]] | None = None,
    ter: bool = False,
    glossary: "Glossary | None" = None,
) -> Analysis:
    """`sources` may be empty. `pairs` are the (baseline, other) to compare: all, if not given."""
    scorer = Scorer(references, tgt)
    metrics = {"bleu": scorer.bleu_statistics, "chrf": scorer.chrf_statistics}
    metrics |= {"ter": scorer.ter_statistics} if ter else {}
    measured = [{name: of(each.lines) for name, of in metrics.items()} for each in systems]
    estimates = [dict(zip(own, estimate([*own.values()]), strict=True)) for own in measured]

    expected = [words_of(line) for line in references[0]]
    lengths = [len(words) for words in (map(words_of, sources) if sources else expected)]
    length_tables = by_length(lengths, [own["bleu"] for own in measured])
    training = next((system.training for system in systems if system.training), None)
    frequencies = training.word_counts if training else count_words(" ".join(references[0]))

    summaries, faults = [], []
    for index, system in enumerate(systems):
        produced = [words_of(line) for line in system.lines]
        faults.append(_faults(system, references))
        summaries.append(
            {
                "name": system.name,
                "lines": len(system.lines),
                **_scores(measured[index], estimates[index]),
                **(
                    {} if glossary is None else asdict(score_terms(glossary, sources, system.lines))
                ),
                **{name: None if at is None else len(at) for name, at in faults[-1].items()},
                "by_length": length_tables[index],
                "by_frequency": by_frequency(produced, expected, frequencies),
                "curves": list(system.curves),
            }
        )
    figures = {
        "src": src if sources else None,
        "tgt": tgt,
        "systems": summaries,
        "comparisons": [
            _compare(systems[one], systems[other], estimates[one], estimates[other])
            for one, other in (combinations(range(len(systems)), 2) if pairs is None else pairs)
        ],
        "warnings": _leaks(summaries),
        "length_of": f"source {unit_of(src)}s" if sources else f"reference {unit_of(tgt)}s",
        "frequency_in": "training data" if training else "references",
        "bootstrap": {"resamples": RESAMPLES, "seed": SEED},
    }
    line_chrf = [own["chrf"].scores(own["chrf"].rows).tolist() for own in measured]
    return Analysis(figures, sources, references, systems, lengths, line_chrf, faults)


def _scores(measured: dict[str, Statistics], estimates: dict[str, Estimate]) -> Figures:
    figures: Figures = {}
    for name, found in estimates.items():
        signature = "signature" if name == "bleu" else f"{name}_signature"
        figures[name], figures[f"{name}_interval"] = found.score, found.interval
        figures[signature] = measured[name].signature
    bleu = measured["bleu"].overall
    return figures | {
        "precisions": bleu.precisions,
        "brevity_penalty": bleu.bp,
        "length_ratio": bleu.ratio,
    }


def _faults(system: System, references: Sequence[Sequence[str]]) -> Faults:
    """An output may repeat itself, or be empty, where a reference does or is."""
    repeating, empty = set(), set()
    for index, (line, *wanted) in enumerate(zip(system.lines, *references, strict=True)):
        if repeats(line) and not any(map(repeats, wanted)):
            repeating.add(index)
        if not line.strip() and any(map(str.strip, wanted)):
            empty.add(index)
    cuts = system.cut_off
    return {
        "cut_off": None if cuts is None else {index for index, cut in enumerate(cuts) if cut},
        "repeating": repeating,
        "empty": empty,
        "in_training": set(system.training.seen) if system.training else None,
    }


def _compare(
    baseline: System, system: System, before: dict[str, Estimate], after: dict[str, Estimate]
) -> Figures:
    gains = {name: after[name] - before[name] for name in before}
    differing = sum(map(ne, map(str.rstrip, baseline.lines), map(str.rstrip, system.lines)))
    return {
        "baseline": baseline.name,
        "system": system.name,
        "differing_lines": differing,
        **judge(baseline.name, system.name, gains["bleu"], len(system.lines), differing),
        **{
            name: {"difference": gain.score, "interval": gain.interval, "p_value": gain.p_value}
            for name, gain in gains.items()
        },
    }


def _leaks(systems: Sequence[Figures]) -> list[str]:
    """One warning for all the systems that have the same count."""
    warnings = []
    for count in dict.fromkeys(filter(None, (system["in_training"] for system in systems))):
        names = [system["name"] for system in systems if system["in_training"] == count]
        whose = "" if len(names) == len(systems) else f" of {', '.join(names)}"
        warnings.append(
            f"Test sentences that also occur in the training data{whose}: {count:,} of "
            f"{systems[0]['lines']:,}. The scores are likely to be higher than on new text."
        )
    return warnings
