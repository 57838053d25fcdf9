"""Options that several commands share, so that each is spelt and explained once."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option


def option(flag: str, metavar: str, help: str, **settings: Any) -> Any:
    return Option(flag, metavar=metavar, help=help, **settings)


ConfigFile = Annotated[
    Path | None, option("--config", "FILE", "A YAML file of settings. Flags replace its values.")
]
Set = Annotated[
    list[str] | None,
    option("--set", "KEY=VALUE", "Any setting, such as data.vocab_size=8000. Repeatable."),
]

Train = Annotated[
    list[str] | None,
    option("--train", "CORPUS", "A file of pairs, or two aligned files as a.en,a.zh. Repeatable."),
]
Dev = Annotated[
    str | None, option("--dev", "CORPUS", "Validation pairs. Split off if none are given.")
]
Test = Annotated[str | None, option("--test", "CORPUS", "Test pairs. Split off if none are given.")]
Src = Annotated[str | None, option("--src", "LANG", "The source language, such as en.")]
Tgt = Annotated[str | None, option("--tgt", "LANG", "The target language, such as zh.")]
Encoding = Annotated[
    str | None,
    option("--encoding", "NAME", "The encoding of the input files. Detected if not given."),
]
Columns = Annotated[
    str | None,
    option("--columns", "SRC,TGT", "The source and target columns, by number or by header."),
]

Device = Annotated[str, option("--device", "NAME", "auto, cpu, cuda, cuda:N or mps.")]
Threads = Annotated[
    int | None, option("--threads", "N", "CPU threads. Every core if not given.", min=1)
]
