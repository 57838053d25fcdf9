"""Markdown tables."""

import math
from collections.abc import Iterable, Sequence

MISSING = "-"


def figure(value: float | None) -> str:
    """Three significant digits, or a whole number where that has more."""
    if value is None or math.isnan(value):
        return MISSING
    decimals = 2 - math.floor(math.log10(abs(value))) if value else 0
    return f"{value:,.{max(decimals, 0)}f}"


def with_bleu(rate: float | None, bleu: float | None) -> str:
    return figure(rate) if bleu is None else f"{figure(rate)} ({bleu:.1f})"


def ratio(value: float | None, baseline: float | None) -> str:
    return f"{value / baseline:.2f}x" if value and baseline else MISSING


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
