"""`nmt prepare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from nmt.cli.console import printable, stdout
from nmt.cli.options import (
    Columns,
    ConfigFile,
    Dev,
    Encoding,
    Set,
    Src,
    Test,
    Tgt,
    Threads,
    Train,
    option,
)

if TYPE_CHECKING:
    from nmt.corpus.prepared import PreparedData


def prepare(
    out: Annotated[Path, option("--out", "DIR", "The folder for the prepared data.")],
    config: ConfigFile = None,
    assignments: Set = None,
    train: Train = None,
    dev: Dev = None,
    test: Test = None,
    src: Src = None,
    tgt: Tgt = None,
    encoding: Encoding = None,
    columns: Columns = None,
    threads: Threads = None,
) -> None:
    """Clean, split and encode a corpus, ready for `nmt train --data`."""
    from nmt.config.load import load_config
    from nmt.corpus.prepare import prepare as prepare_data

    flags = data_flags(train, dev, test, src, tgt, encoding, columns)
    settings = load_config(config, flags, assignments or ()).data
    print_summary(prepare_data(settings, out, threads), out)


def data_flags(*values: object) -> dict[str, object]:
    keys = "train", "dev", "test", "src", "tgt", "encoding", "columns"
    return {f"data.{key}": value for key, value in zip(keys, values, strict=True)}


def print_summary(data: "PreparedData", folder: Path) -> None:
    from rich import box
    from rich.table import Column, Table

    from nmt.corpus.prepared import DROPPED

    summary = data.summary
    counts = Column("sentences changed", justify="right"), Column("pairs dropped", justify="right")
    table = Table("step", *counts, box=box.SIMPLE_HEAD)
    for step, count in summary.changed.items():
        table.add_row(step, f"{count:,}", "")
    for step, count in summary.dropped.items():
        table.add_row(step, "", f"{count:,}")
    sizes = ", ".join(f"{split} {size:,}" for split, size in summary.sizes.items())
    sides = data.pipeline.source, data.pipeline.target
    vocabularies = ", ".join(f"{side.language} {side.vocab_size:,}" for side in sides)
    stdout().print(table)
    stdout().print(
        f"Read {summary.read:,} pairs and dropped {sum(summary.dropped.values()):,}, "
        f"listed in {printable(str(folder / DROPPED))}.\n"
        f"Pairs: {sizes}. Vocabulary: {vocabularies}.\n"
        f"Truncated {summary.truncated:,} training pairs to {data.pipeline.describe_limits()}.",
        soft_wrap=True,
    )
