"""`nmt train`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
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
    data: options.Data = None,
    mono: options.Mono = None,
    mono_source: options.MonoSource = None,
    init: options.Init = None,
    src: options.Src = None,
    tgt: options.Tgt = None,
    encoding: options.Encoding = None,
    columns: options.Columns = None,
    out: Annotated[
        Path | None, option("--out", "DIR", "The run's folder. runs/NAME if not given.")
    ] = None,
    minutes: options.Minutes = None,
    steps: options.Steps = None,
    epochs: options.Epochs = None,
    seed: options.Seed = None,
    device: options.TrainDevice = None,
    threads: options.Threads = None,
    assignments: options.Set = None,
) -> None:
    """Train a translator and report its BLEU. The same command again resumes the run.

    With no corpus and no config, it trains on the sample corpus.
    """
    flags = {
        **data_flags(train, dev, test, src, tgt, encoding, columns),
        **run_flags(minutes, steps, epochs, seed, device, threads),
        **recipe_flags(mono, mono_source, init),
    }
    settings = settle(config, flags, assignments or (), data)
    out = out or Path("runs", default_name(config, train, data))
    _run(settings, out, load_prepared(data, settings) if data else None, config)


def run_flags(*values: object) -> dict[str, object]:
    keys = "minutes", "steps", "epochs", "seed", "device", "threads"
    return {f"train.{key}": value for key, value in zip(keys, values, strict=True)}


def recipe_flags(mono: str | None, mono_source: str | None, init: str | None) -> dict[str, object]:
    return {"mono.target": mono, "mono.source": mono_source, "train.init": init}


def settle(
    file: Path | None, flags: Mapping[str, object], assignments: Sequence[str], data: Path | None
) -> "Config":
    """The run's settings, which are the sample's if nothing names a corpus."""
    from nmt.config.load import load_config

    if data and any(flags[f"data.{split}"] for split in ("train", "dev", "test")):
        raise UserError("--data is already split and encoded. Leave out --train, --dev and --test.")
    file = file or (None if flags["data.train"] or data else SAMPLE_CONFIG)
    settings = load_config(file, flags, assignments)
    languages = {base_language(settings.data.src), base_language(settings.data.tgt)}
    if file == SAMPLE_CONFIG and languages != {"en", "zh"}:
        raise UserError("The sample corpus is English and Chinese. Name yours with --train.")
    return settings


def default_name(file: Path | None, train: Sequence[str] | None, data: Path | None) -> str:
    named = Path(train[0].split(",")[0]) if train else data or file or SAMPLE_CONFIG
    return named.resolve().name.split(".")[0] or "run"


def load_prepared(folder: Path, config: "Config") -> "PreparedData":
    """Refuses data settings that would have no effect."""
    from nmt.config.load import flatten
    from nmt.corpus.adoption import has_dictionary
    from nmt.corpus.prepared import PreparedData

    data = PreparedData.load(folder)
    prepared: dict[str, Any] = flatten(data.settings.model_dump())
    if config.data.dictionary and not has_dictionary(data.pipeline, config.data.dictionary):
        raise UserError(
            f"{folder} was not prepared with the words of {config.data.dictionary}. "
            "Give data.dictionary to `nmt prepare`, or leave it out."
        )
    skipped = {"train", "dev", "test", "dictionary"}
    if config.mono.source or config.mono.target:
        skipped.add("encoding")  # which is then that of the untranslated text
    for key, asked in flatten(config.data.model_dump(exclude_unset=True, exclude=skipped)).items():
        if asked != prepared.get(key):
            raise UserError(
                f"{folder} was prepared with data.{key}={prepared.get(key)}, not {asked}. "
                "Give the setting to `nmt prepare`, or leave it out."
            )
    return data


@contextmanager
def explain_resuming(out: Path) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        tell(f"Stopped. The same command resumes from the last save in {out}.")
        raise


def _run(config: "Config", out: Path, data: "PreparedData | None", file: Path | None) -> None:
    from nmt.cli.progress import TrainingDisplay
    from nmt.training import run
    from nmt.training.report import PAGE, as_markdown

    with explain_resuming(out), closing(TrainingDisplay(out / run.DATA_FOLDER)) as display:
        report = run.train(config, out, display, data, [file] if file else [])
    if report:
        print(f"\n{as_markdown(report)}")
        print(printable(f"The model is in {out}, and the full report in {out / PAGE}."))
