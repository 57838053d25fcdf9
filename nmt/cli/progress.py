"""A run's progress: a bar at a terminal, and a line now and then in a log."""

import time
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from rich.progress import BarColumn, Progress, TextColumn

from nmt.cli.console import printable, stderr
from nmt.cli.prepare import print_summary

if TYPE_CHECKING:
    from nmt.corpus.prepared import PreparedData
    from nmt.training.loop import Validation
    from nmt.training.position import Position

_BAR_SECONDS = 0.5
_LOG_SECONDS = 15.0


class TrainingDisplay:
    def __init__(self, data_folder: Path) -> None:
        self.data_folder = data_folder
        self.console = stderr()
        self.bar = Progress(
            BarColumn(bar_width=None),
            TextColumn("{task.description}"),
            console=self.console,
            auto_refresh=False,
            transient=True,
            expand=True,
            disable=not self.console.is_terminal,
        )
        self.task = self.bar.add_task("", total=1)
        self.shown = 0.0
        self.start: tuple[float, float, int] | None = None

    def prepared(self, data: "PreparedData") -> None:
        print_summary(data, self.data_folder)

    def started(self, description: str) -> None:
        self.start = None  # a reverse model's pace says nothing of the next one's
        self._say(description)
        self.bar.start()

    def stepped(self, position: "Position", spent: float) -> None:
        now = time.perf_counter()
        self.start = self.start or (now, spent, position.tokens)
        began, spent_before, tokens_before = self.start
        point = next((point for point in reversed(position.curves) if "loss" in point), None)
        pause = _LOG_SECONDS if self.bar.disable else _BAR_SECONDS
        if point is None or spent <= spent_before or now - self.shown < pause:
            return
        self.shown = now
        left = (now - began) * max(1 - spent, 0) / (spent - spent_before)
        rate = (position.tokens - tokens_before) / (now - began)
        text = (
            f"epoch {position.epochs:.1f}  {rate:,.0f} tokens/s  "
            f"loss {point['loss']:.2f}  ppl {point['perplexity']:.1f}  "
            f"{timedelta(seconds=round(left))} left"
        )
        self.bar.update(self.task, completed=spent, description=text, refresh=True)
        if self.bar.disable:
            self._say(f"{min(spent, 1):4.0%}  {text}")

    def validated(self, position: "Position", validation: "Validation") -> None:
        best = " (best)" if position.best_step == position.step else ""
        self._say(f"Step {position.step:,}: dev BLEU {validation.bleu:.1f}{best}")
        for source, translation in validation.samples:
            self._say(f"  {source}\n    {translation}")

    def close(self) -> None:
        if self.bar.live.is_started:
            self.bar.stop()

    def _say(self, text: str) -> None:
        self.console.print(printable(text), soft_wrap=True)
