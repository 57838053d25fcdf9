"""Options that several commands share, so that each is spelt and explained once."""

from pathlib import Path
from typing import Annotated, Any, Literal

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

Data = Annotated[
    Path | None, option("--data", "DIR", "A folder from `nmt prepare`, in place of corpora.")
]
Mono = Annotated[
    str | None, option("--mono", "FILE", "Text in the target language, to back-translate.")
]
MonoSource = Annotated[
    str | None, option("--mono-source", "FILE", "Text in the source language, for UDA or MixMatch.")
]
Init = Annotated[
    str | None, option("--init", "DIR", "A model to fine-tune: a folder, or en-zh or zh-en.")
]

Minutes = Annotated[float | None, option("--minutes", "X", "Train for so long.")]
Steps = Annotated[int | None, option("--steps", "N", "Train for so many batches.")]
Epochs = Annotated[float | None, option("--epochs", "X", "Train for so many passes.")]
Seed = Annotated[int | None, option("--seed", "N", "The seed of all random choices.")]

_DEVICE = option("--device", "NAME", "auto, cpu, cuda, cuda:N or mps.")
Device = Annotated[str, _DEVICE]
TrainDevice = Annotated[str | None, _DEVICE]
Threads = Annotated[
    int | None, option("--threads", "N", "CPU threads. Every core if not given.", min=1)
]

Precision = Annotated[
    Literal["auto", "fp32", "bf16", "int8"],
    Option("--precision", help="The number format. auto takes the fastest that the device has."),
]

Beam = Annotated[int, option("--beam", "N", "Hypotheses kept at each step. 1 is greedy search.")]
LengthPenalty = Annotated[
    float,
    option("--length-penalty", "X", "Scores are divided by length^X. More favours longer output."),
]
Exact = Annotated[bool, Option("--exact", help="Prune no hypothesis from the beam. Slower.")]
NoSplit = Annotated[
    bool, Option("--no-split", help="Translate each line whole, not sentence by sentence.")
]

GlossaryFile = Annotated[
    Path | None, option("--glossary", "FILE", "Terms and their translations: TSV, CSV, dic, xlsx.")
]
GlossaryMode = Annotated[
    Literal["strict", "hints"],
    Option("--glossary-mode", help="strict: every term is used. hints: the model may decline one."),
]
GlossaryEncoding = Annotated[
    str | None, option("--glossary-encoding", "NAME", "The glossary's encoding, if not detected.")
]
GlossaryColumns = Annotated[
    str | None,
    option("--glossary-columns", "SRC,TGT", "The glossary's columns, by number or by header."),
]
