"""`nmt train`."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from nmt.bundle import SAMPLE_CONFIG
from nmt.cli import options
from nmt.cli.console import printable, tell
from nmt.cli.options import option
from nmt.cli.prepare import data_flags
from nmt.errors import UserError
from nmt.languages import base_language

if TYPE_CHECKING:
    from nmt.config.schema import Config
    from nmt.corpus.prepared import PreparedData


def train(
    config: options.ConfigFile = None,
    train: options.Train = None,
    dev: options.Dev = None,
    test: options.Test = None,
    data: Annotated[
        Path | None, option("--data", "DIR", "A folder from `nmt prepare`, in place of corpora.")
    ] = None,
    src: options.Src = None,
    tgt: options.Tgt = None,
    encoding: options.Encoding = None,
    columns: options.Columns = None,
    out: Annotated[
        Path | None, option("--out", "DIR", "The run's folder. runs/NAME if not given.")
    ] = None,
    minutes: Annotated[float | None, option("--minutes", "X", "Train for so long.")] = None,
    steps: Annotated[int | None, option("--steps", "N", "Train for so many batches.")] = None,
    epochs: Annotated[float | None, option("--epochs", "X", "Train for so many passes.")] = None,
    seed: Annotated[int | None, option("--seed", "N", "The seed of all random choices.")] = None,
    device: Annotated[
        str | None, option("--device", "NAME", "auto, cpu, cuda, cuda:N or mps.")
    ] = None,
    threads: options.Threads = None,
    assignments: options.Set = None,
) -> None:
    """Train a translator and report its BLEU. The same command again resumes the run.

    With no corpus and no config, it trains on the sample corpus.
    """
    from nmt.config.load import load_config

    flags = {
        **data_flags(train, dev, test, src, tgt, encoding, columns),
        "train.minutes": minutes,
        "train.steps": steps,
        "train.epochs": epochs,
        "train.seed": seed,
        "train.device": device,
        "train.threads": threads,
    }
    config = config or (None if train or data else SAMPLE_CONFIG)
    settings = load_config(config, flags, assignments or ())
    languages = {base_language(settings.data.src), base_language(settings.data.tgt)}
    if config == SAMPLE_CONFIG and languages != {"en", "zh"}:
        raise UserError("The sample corpus is English and Chinese. Name yours with --train.")
    named = Path(train[0].split(",")[0]) if train else data or config or SAMPLE_CONFIG
    out = out or Path("runs", named.resolve().name.split(".")[0] or "run")
    if data and (train or dev or test):
        raise UserError("--data is already split and encoded. Leave out --train, --dev and --test.")
    _run(settings, out, _load_prepared(data, settings) if data else None, config)


def _load_prepared(folder: Path, config: "Config") -> "PreparedData":
    """Refuses data settings that would have no effect."""
    from nmt.config.load import flatten
    from nmt.corpus.prepared import PreparedData

    data = PreparedData.load(folder)
    prepared: dict[str, Any] = flatten(data.settings.model_dump())
    corpora = {"train", "dev", "test"}
    for key, asked in flatten(config.data.model_dump(exclude_unset=True, exclude=corpora)).items():
        if asked != prepared.get(key):
            raise UserError(
                f"{folder} was prepared with data.{key}={prepared.get(key)}, not {asked}. "
                "Give the setting to `nmt prepare`, or leave it out."
            )
    return data


def _run(config: "Config", out: Path, data: "PreparedData | None", file: Path | None) -> None:
    from nmt.cli.progress import TrainingDisplay
    from nmt.training import run
    from nmt.training.report import READABLE, as_markdown

    try:
        with closing(TrainingDisplay(out / run.DATA_FOLDER)) as display:
            report = run.train(config, out, display, data, [file] if file else [])
    except KeyboardInterrupt:
        tell(f"Stopped. The same command resumes from the last save in {out}.")
        raise
    if report:
        print(f"\n{as_markdown(report)}")
        print(printable(f"The model is in {out}, and this report in {out / READABLE}."))
