"""`nmt compare`."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from nmt.cli import options
from nmt.cli.console import printable, stdout
from nmt.cli.options import option
from nmt.cli.prepare import data_flags
from nmt.cli.train import (
    default_name,
    explain_resuming,
    load_prepared,
    recipe_flags,
    run_flags,
    settle,
)
from nmt.config.request import Request
from nmt.errors import UserError

if TYPE_CHECKING:
    from nmt.config.schema import Config
    from nmt.evaluation.analysis import Figures


def compare(
    variant: Annotated[
        list[str] | None,
        option("--variant", "SETTINGS", '"KEY=VALUE KEY=VALUE", or base for none. Repeatable.'),
    ] = None,
    seeds: Annotated[int, option("--seeds", "N", "Runs of each variant, from --seed.", min=1)] = 1,
    config: options.ConfigFile = None,
    train: options.Train = None,
    dev: options.Dev = None,
    test: options.Test = None,
    data: options.Data = None,
    mono: options.Mono = None,
    mono_source: options.MonoSource = None,
    init: options.Init = None,
    src: options.Src = None,
    tgt: options.Tgt = None,
    encoding: options.Encoding = None,
    columns: options.Columns = None,
    out: Annotated[
        Path | None, option("--out", "DIR", "The folder. runs/NAME-compare if not given.")
    ] = None,
    minutes: options.Minutes = None,
    steps: options.Steps = None,
    epochs: options.Epochs = None,
    equal_time: Annotated[
        bool, Option("--equal-time", help="Give each run the --minutes, not the same updates.")
    ] = False,
    seed: options.Seed = None,
    device: options.TrainDevice = None,
    threads: options.Threads = None,
    assignments: options.Set = None,
    beam: options.Beam = Request.beam,
    no_split: options.NoSplit = False,
) -> None:
    """Train variants of a config alike, and report their BLEU side by side.

    The variants are with and without attention, unless --variant names others. The budget is for
    each run. The same command again resumes the comparison.
    """
    from nmt.training.compare.variants import make_variants

    request = Request(beam, split=not no_split)
    flags = {
        **data_flags(train, dev, test, src, tgt, encoding, columns),
        **run_flags(minutes, steps, epochs, seed, device, threads),
        **recipe_flags(mono, mono_source, init),
    }

    def changed(changes: dict[str, str]) -> "Config":
        if data and any(key.startswith("data.") for key in changes):
            raise UserError("A variant that changes data.* needs the corpus: --train, not --data.")
        own = [f"{key}={value}" for key, value in changes.items()]
        return settle(config, flags | dict.fromkeys(changes), [*(assignments or ()), *own], data)

    variants = make_variants(variant or (), changed)
    prepared = load_prepared(data, variants[0].config) if data else None
    out = out or Path("runs", f"{default_name(config, train, data)}-compare")

    from nmt.cli.progress import TrainingDisplay
    from nmt.training.compare.comparison import Comparison

    def watch(folder: Path) -> closing[TrainingDisplay]:
        return closing(TrainingDisplay(folder))

    comparison = Comparison(variants, out, watch, seeds, equal_time, request)
    with explain_resuming(out):
        figures = comparison.run(prepared, [config] if config else [])
    _print(figures, out)


def _print(figures: "Figures", out: Path) -> None:
    from rich import box
    from rich.table import Column, Table

    from nmt.training.compare.summary import notes, table
    from nmt.training.report import PAGE, REPORT

    # A column for each variant, since there are more figures than fit side by side.
    (_, *names), *rows = zip(*table(figures), strict=True)
    columns = (Column(printable(name), justify="right", overflow="fold") for name in names)
    shown = Table(Column(no_wrap=True), *columns, box=box.SIMPLE_HEAD)
    for row in rows:
        shown.add_row(*row)
    stdout().print(shown)
    ending = f"The report is in {out / PAGE}, and its figures in {out / REPORT}."
    print(printable("\n".join([*notes(figures), *figures["warnings"], ending])))
