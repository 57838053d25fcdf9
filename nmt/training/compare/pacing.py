"""A budget in minutes, as a number of updates that every variant can make in that time."""

import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from nmt.config.schema import Config
from nmt.corpus.prepared import PreparedData
from nmt.files.atomic import write_text
from nmt.files.stored import check_format, damaged
from nmt.training.loop import Validation
from nmt.training.position import Position
from nmt.training.run import train

FORMAT = 1
PACE = "pace.json"

_TRIAL_SHARE = 0.1
_LONGEST_TRIAL = 15.0  # seconds


def steps_in(minutes: float, runs: Sequence[tuple[Config, PreparedData]], out: Path) -> int:
    """The pace is measured once and stored, so that a resumed comparison keeps its budget."""
    if not (out / PACE).exists():
        logging.getLogger("nmt").info("Timing the variants, to turn --minutes into updates.")
        seconds = min(60 * minutes * _TRIAL_SHARE, _LONGEST_TRIAL)
        slowest = min(_steps_per_second(config, data, seconds, out) for config, data in runs)
        write_text(out / PACE, json.dumps({"format": FORMAT, "steps_per_second": slowest}) + "\n")
    try:
        stored = json.loads((out / PACE).read_bytes())
        check_format(out / PACE, stored["format"], FORMAT)
        return max(round(60 * minutes * stored["steps_per_second"]), 1)
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise damaged(out / PACE) from error


def _steps_per_second(config: Config, data: PreparedData, seconds: float, out: Path) -> float:
    """Of the forward model: with back-translation, a trial would end during the reverse one."""
    mono = config.mono.model_copy(update={"target": None, "round_trips": 0})
    stopwatch = _Stopwatch(seconds)
    with TemporaryDirectory(dir=out, ignore_cleanup_errors=True) as scratch, suppress(_TimeIsUp):
        train(config.model_copy(update={"mono": mono}), Path(scratch), stopwatch, data)
    # The first steps are slow, while caches fill and graphs are recorded.
    times = stopwatch.times[(len(stopwatch.times) - 1) // 2 :]
    return (len(times) - 1) / (times[-1] - times[0])


class _TimeIsUp(Exception):
    pass


class _Stopwatch:
    """An observer that ends the run, sparing it the validation and the report."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.times = [0.0]

    def stepped(self, position: Position, spent: float) -> None:
        self.times.append(position.seconds)
        if position.seconds >= self.seconds or spent >= 1:
            raise _TimeIsUp

    def prepared(self, data: PreparedData) -> None: ...
    def started(self, description: str) -> None: ...
    def validated(self, position: Position, validation: Validation) -> None: ...
