"""The rows of the report's table of sentences, for its script to show."""

from typing import Any

from nmt.evaluation.analysis import Analysis
from nmt.evaluation.words import best_counts, split_at_differences


def sentence_rows(analysis: Analysis) -> list[list[Any]]:
    """[length, source, references, outputs] for each line; an output is [text, chrF, *faults].

    References and texts are lists of stretches, of which every second one is marked.
    """
    rows = []
    for index, references in enumerate(zip(*analysis.references, strict=True)):
        texts = [system.lines[index] for system in analysis.systems]
        wanted, written = best_counts(references), best_counts(texts)
        outputs = [
            [
                split_at_differences(text, wanted),
                round(chrf[index], 1),
                *(name for name, lines in faults.items() if lines and index in lines),
            ]
            for text, chrf, faults in zip(texts, analysis.line_chrf, analysis.faults, strict=True)
        ]
        source = analysis.sources[index] if analysis.sources else None
        marked = [split_at_differences(reference, written) for reference in references]
        rows.append([analysis.lengths[index], source, marked, outputs])
    return rows
