"""An evaluation's main figures, for the terminal."""

from typing import Any


def score_table(figures: dict[str, Any]) -> str:
    """The name comes last, where its length and its script cannot push a column out of line."""
    systems = figures["systems"]
    first = systems[0]
    rows = [_cells(system) for system in systems]
    widths = {
        heading: max(len(heading), *(len(row[heading]) for row in rows)) for heading in rows[0]
    }
    lines = [
        "  ".join([*(cell.rjust(widths[heading]) for heading, cell in row.items()), name])
        for row, name in zip(
            [{heading: heading for heading in widths}, *rows],
            ["system", *(system["name"] for system in systems)],
            strict=True,
        )
    ]
    if figures["comparisons"]:
        lines += ["", *(pair["verdict"] for pair in figures["comparisons"])]
    lines += ["", f"Lines: {first['lines']:,}"]
    if "terms" in first:
        lines.append(f"Terms: {first['terms']:,} in the source")
    lines += [f"BLEU:  {first['signature']}", f"chrF:  {first['chrf_signature']}"]
    if "ter" in first:
        lines.append(f"TER:   {first['ter_signature']}")
    return "\n".join(lines)


def _cells(system: dict[str, Any]) -> dict[str, str]:
    cells = {
        "BLEU": f"{system['bleu']:.2f}",
        "95% interval": "{:.1f} to {:.1f}".format(*system["bleu_interval"]),
        "chrF": f"{system['chrf']:.2f}",
    }
    if "ter" in system:
        cells["TER"] = f"{system['ter']:.2f}"
    if "terms" in system:
        cells["term rate"] = f"{system['term_rate']:.1f}%" if system["terms"] else "-"
    return cells
