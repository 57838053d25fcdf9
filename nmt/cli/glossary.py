"""`nmt glossary`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from nmt.cli.console import printable
from nmt.cli.loading import naming_glossary_flags
from nmt.cli.options import Columns, Encoding, GlossaryColumns, GlossaryEncoding, option

if TYPE_CHECKING:
    from nmt.glossary.review import Agreement, Repeat


def glossary(
    file: Annotated[Path, Argument(metavar="FILE", help="The glossary: TSV, CSV, dic or xlsx.")],
    corpus: Annotated[
        str | None,
        option("--corpus", "CORPUS", "Count how often these references follow each entry."),
    ] = None,
    src: Annotated[str, option("--src", "LANG", "The language of the terms.")] = "en",
    tgt: Annotated[str, option("--tgt", "LANG", "The language of their translations.")] = "zh",
    glossary_encoding: GlossaryEncoding = None,
    glossary_columns: GlossaryColumns = None,
    encoding: Encoding = None,
    columns: Columns = None,
    as_json: Annotated[bool, Option("--json", help="Print the findings as JSON.")] = False,
) -> None:
    """Show a glossary's duplicates and conflicts, and how well a corpus agrees with it."""
    from nmt.corpus.read import read_pairs
    from nmt.glossary import Glossary
    from nmt.glossary.read import read_entries
    from nmt.glossary.review import find_repeats, measure_agreement

    # With no corpus, the options for any input can only mean the glossary.
    glossary_encoding = glossary_encoding or (None if corpus else encoding)
    glossary_columns = glossary_columns or (None if corpus else columns)
    with naming_glossary_flags():
        entries = list(read_entries(file, src, tgt, glossary_encoding, glossary_columns))
    terms = Glossary((entry[:2] for entry in entries), src, tgt)
    duplicates, conflicts = find_repeats(entries, src)
    lists: dict[str, list] = {"duplicates": duplicates, "conflicts": conflicts}
    if corpus:
        pairs = read_pairs(corpus, src, tgt, encoding, columns)
        lists["agreement"] = measure_agreement(terms, pairs)
    untranslated = sum(targets == (term,) for term, targets in terms.targets.items())

    if as_json:
        findings = {name: [row._asdict() for row in rows] for name, rows in lists.items()}
        counts = {"terms": len(terms.targets), "untranslated": untranslated}
        print(json.dumps(counts | findings, ensure_ascii=False))
        return
    _print_repeats("Duplicates (the same entry again)", duplicates)
    _print_repeats("Conflicts (rows differ, so the model chooses)", conflicts)
    if corpus:
        _print_agreement(lists["agreement"])
    print(
        f"Terms: {len(terms.targets):,}, of which mapped to themselves: {untranslated:,}. "
        f"Duplicates: {len(duplicates):,}. Conflicts: {len(conflicts):,}."
    )


def _print_repeats(title: str, repeats: list["Repeat"]) -> None:
    if repeats:
        print(title)
        for term, targets, lines in repeats:
            print(f"  {_entry(term, targets)}  (lines {', '.join(map(str, lines))})")
        print()


def _print_agreement(rows: list["Agreement"]) -> None:
    if not rows:
        print("The corpus holds none of the terms.")
        return
    print(f"{'sources':>9} {'references':>10} {'agree':>6}  entry")
    for term, targets, found, used in rows:
        print(f"{found:>9,} {used:>10,} {used / found:>6.0%}  {_entry(term, [*targets])}")
    found, used = sum(row.in_sources for row in rows), sum(row.in_references for row in rows)
    print(f"\nThe references follow the glossary in {used:,} of {found:,} ({used / found:.0%}).")


def _entry(term: str, targets: list[str]) -> str:
    return printable(f"{term} -> {' : '.join(targets)}")
