"""A comparison from start to report. The same call again resumes it."""

import logging
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from nmt.config.request import Request
from nmt.config.schema import Config
from nmt.corpus.prepare import input_files, prepare
from nmt.corpus.prepared import MANIFEST, PreparedData
from nmt.errors import UserError
from nmt.evaluation.analysis import Figures
from nmt.files.folders import owned_folder
from nmt.training.compare.pacing import steps_in
from nmt.training.compare.scoring import Scored, score_run
from nmt.training.compare.summary import write_summary
from nmt.training.compare.variants import Variant, with_training
from nmt.training.loop import Observer
from nmt.training.run import DATA_FOLDER, train
from nmt.training.start import following_init


@dataclass(frozen=True)
class Comparison:
    variants: Sequence[Variant]
    out: Path
    watch: Callable[[Path], AbstractContextManager[Observer]]  # given the data's folder
    seeds: int = 1
    equal_time: bool = False
    request: Request = Request()  # noqa: RUF009 (it is frozen)

    def run(self, data: PreparedData | None = None, inputs: Iterable[Path] = ()) -> Figures:
        """On `data`, or else on each variant's corpora."""
        configs = [variant.config for variant in self.variants]
        if self.equal_time and not configs[0].train.minutes:
            raise UserError("--equal-time needs a budget in --minutes.")
        inputs = [*inputs]
        for config in configs:
            inputs += [*input_files(config.data), *config.local_files().values()]

        with owned_folder(self.out, "comparison", inputs):
            datas = [data] * len(configs) if data else self._prepare(configs)
            self._refuse_other_tests(datas)
            if not self.equal_time:
                configs = self._with_equal_updates(configs, datas)
            scored: list[list[Scored]] = [[] for _ in configs]
            # Seed by seed, so that a comparison that is cut short can be reported with fewer.
            for offset in range(self.seeds):
                for variant, config, own, row in zip(
                    self.variants, configs, datas, scored, strict=True
                ):
                    seeded = with_training(config, seed=config.train.seed + offset)
                    row.append(self._train_and_score(variant, seeded, own))
            return write_summary(self.out, self.variants, datas[0], scored, self.request)

    def _prepare(self, configs: Sequence[Config]) -> list[PreparedData]:
        """Once for each distinct way of preparing."""
        made: dict[object, PreparedData] = {}
        datas = []
        for config, pipeline in map(following_init, configs):
            way = config.data, pipeline and pipeline.digest()
            if way not in made:
                folder = self.out / (f"{DATA_FOLDER}-{len(made) + 1}" if made else DATA_FOLDER)
                is_new = not (folder / MANIFEST).exists()
                made[way] = prepare(config.data, folder, config.train.threads, pipeline)
                if is_new:
                    with self.watch(folder) as observer:
                        observer.prepared(made[way])
            datas.append(made[way])
        return datas

    def _refuse_other_tests(self, datas: Sequence[PreparedData]) -> None:
        texts = [[(each.sources, each.references) for each in (d.dev, d.test)] for d in datas]
        for variant, own in zip(self.variants, texts, strict=True):
            if own != texts[0]:
                raise UserError(
                    f"{self.variants[0].name} and {variant.name} would be scored on different "
                    "sentences. Give all variants the same languages, --dev and --test."
                )

    def _with_equal_updates(
        self, configs: list[Config], datas: Sequence[PreparedData]
    ) -> list[Config]:
        budget = configs[0].train
        if not budget.minutes:
            return configs
        steps = steps_in(budget.minutes, list(zip(configs, datas, strict=True)), self.out)
        steps = min(steps, budget.steps or steps)
        logging.getLogger("nmt").info("Each run gets %s updates.", f"{steps:,}")
        return [with_training(config, minutes=None, steps=steps) for config in configs]

    def _train_and_score(self, variant: Variant, config: Config, data: PreparedData) -> Scored:
        folder = self.out / variant.folder / f"seed-{config.train.seed}"
        logging.getLogger("nmt").info("%s, seed %s:", variant.name, config.train.seed)
        with self.watch(data.folder) as observer:
            report = train(config, folder, observer, data)
        assert report  # only a process that does not lead a team gets none
        return score_run(variant.name, folder, report, config.train, data, self.request)
