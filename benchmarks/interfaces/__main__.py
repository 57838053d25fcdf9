"""Times every command and the Python API on the CPU, and prints one table."""

import argparse
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import machine
from benchmarks.interfaces.cases import Case, CorpusCases, Measured, ModelCases, help_cases
from benchmarks.interfaces.inputs import Inputs
from benchmarks.process import ROOT, CommandFailed, note
from benchmarks.tables import figure, markdown, ratio
from nmt.bundle import SHIPPED_MODEL
from nmt.errors import UserError

_HEADER = ("case", "seconds", "items/s", "peak MB", "time / baseline")


def choose(cases: Iterable[Case], only: Sequence[str], skip: Sequence[str]) -> list[Case]:
    def matches(case: Case, patterns: Sequence[str]) -> bool:
        return any(re.search(pattern, case.name) for pattern in patterns)

    return [case for case in cases if matches(case, only) and not matches(case, skip)]


def table(cases: Sequence[Case], results: Mapping[str, Sequence[Measured]]) -> str:
    """A case without results has failed."""
    seconds = {name: median(run.seconds for run in runs) for name, runs in results.items()}

    def row(case: Case) -> list[str]:
        if case.name not in results:
            return [case.name, "failed", "", "", ""]
        own = seconds[case.name]
        return [
            case.name,
            figure(own),
            figure(case.items / own if case.items else None),
            figure(max(run.peak_megabytes or 0 for run in results[case.name]) or None),
            ratio(own, seconds.get(case.baseline or "")),
        ]

    return markdown(_HEADER, map(row, cases))


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.interfaces", description=__doc__)
    add = parser.add_argument
    add("--model", type=Path, nargs="*", default=[SHIPPED_MODEL], help="one for each direction")
    sample = str(ROOT / "data" / "sample" / "train.tsv")
    add("--corpus", nargs="+", default=[sample], help="all give sentences; the first is prepared")
    add("--src", default="en", help="of the corpora")
    add("--tgt", default="zh")
    add("--only", nargs="+", default=[""], metavar="REGEX", help="rows whose name matches one")
    add("--skip", nargs="+", default=[], metavar="REGEX", help="rows to leave out")
    add("--rounds", type=int, default=1, help="runs of each row, of which the median is given")
    add("--list", action="store_true", help="print the rows' names, and time nothing")
    return parser.parse_args()


def main(args: argparse.Namespace, scratch: Path) -> int:
    inputs = Inputs(args.corpus, (args.src, args.tgt), scratch)
    by_model = (case for model in args.model for case in ModelCases(model, inputs))
    cases = choose([*help_cases(), *by_model, *CorpusCases(inputs)], args.only, args.skip)
    if not cases:
        raise SystemExit("No row matches. --list prints their names.")
    if len({case.name for case in cases}) < len(cases):
        raise SystemExit("Give one model for each direction.")
    if args.list:
        print("\n".join(case.name for case in cases))
        return 0
    results = {}
    for case in cases:
        try:
            results[case.name] = runs = [case.measure() for _ in range(args.rounds)]
            note(f"{case.name}: {', '.join(figure(run.seconds) for run in runs)} s")
        except CommandFailed as failure:
            note(f"{case.name}: {failure}")
    print(table(cases, results))
    print(f"\nRuns of each row: {args.rounds}; {machine.describe()}.")
    return int(len(results) < len(cases))


if __name__ == "__main__":
    try:
        with TemporaryDirectory() as folder:
            raise SystemExit(main(_parse(), Path(folder)))
    except UserError as error:
        raise SystemExit(str(error)) from None
