"""Marian, through its Python wheel."""

from pathlib import Path

import numpy as np

from benchmarks.peers.corpus import MAX_PIECES
from benchmarks.peers.peer import WIDTH, Job, Peer, logged_numbers, save_config
from benchmarks.peers.system import SEARCHES, Searched
from benchmarks.process import Command, Finished, run


class Marian(Peer):
    name = "marian"
    title = "Marian 1.12"
    rate_pattern = r"([\d.]+) words/s"  # target tokens, with the cost type set below
    search_batch = 64

    def train_command(self, folder: Path, steps: int) -> Command:
        config = {
            "type": "s2s",
            "model": str(folder / "model.npz"),
            "train-sets": self.training_files,
            "vocabs": _vocabularies(folder),
            "dim-emb": WIDTH,
            "dim-rnn": WIDTH,  # one size for each encoder direction and the decoder
            "enc-type": "bidirectional",
            "enc-cell": "gru",
            "dec-cell": "gru",
            "dec-cell-base-depth": 2,
            "dropout-rnn": 0.2,
            "label-smoothing": 0.1,
            "optimizer": "adam",
            "learn-rate": 0.003,
            "clip-norm": 5,
            "cost-type": "ce-mean-words",
            "max-length": MAX_PIECES + 1,
            "mini-batch": round(self.batch_pairs),
            "mini-batch-words": round(self.batch_pairs * self.corpus.sizes.source_length),
            "maxi-batch": 100,
            "maxi-batch-sort": "trg",
            "shuffle-in-ram": True,
            "cpu-threads": self.threads,
            "sync-sgd": True,
            "workspace": 1024,
            "after": f"{steps}u",
            "disp-freq": "3u",
            "disp-label-counts": True,
            "overwrite": True,
            "seed": 1,
        }
        path = save_config(folder / "config.yaml", config)
        return [self.python.with_name("pymarian"), "train", "-c", path]

    def translate_arguments(self, job: Job) -> Command:
        return [
            *("decode", "-m", self.model / "model.npz", "-v", *_vocabularies(self.model)),
            *("-i", job.source, "-o", job.output, "-b", job.beam, "--normalize", 1),
            *("--mini-batch", job.batch, "-w", 256, "--quiet-translation"),
            *("--max-length-factor", self.length_limit),
            # Its threads take a batch each: with two, sentences would not go one at a time.
            *("--cpu-threads", self.threads if job.batch > 1 else 1),
            *(("--maxi-batch", 100, "--maxi-batch-sort", "src") if job.batch > 1 else ()),
        ]

    def search(self) -> list[Searched]:
        """Compiled code has nothing to warm, and it can run only once in a process."""
        jobs = [self.job(search.split, search.beam, search.one_at_a_time) for search in SEARCHES]
        return [self.searched(job, self.translate([job]).log) for job in jobs]

    def translate(self, jobs: list[Job]) -> Finished:
        (job,) = jobs
        command = [self.python.with_name("pymarian"), *self.translate_arguments(job)]
        return run(command, self.environment)

    def search_seconds(self, log: str, outputs: list[str]) -> float:
        return logged_numbers(log, r"Total time: ([\d.]+)s")[-1]

    def count_parameters(self, log: str) -> int:
        with np.load(self.model / "model.npz") as arrays:
            return sum(arrays[name].size for name in arrays if not name.startswith("special"))

    @property
    def environment(self) -> dict[str, str]:
        # It runs its own threads, each with a whole graph.
        return super().environment | {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


def _vocabularies(folder: Path) -> list[str]:
    return [str(folder / "vocab.src.yml"), str(folder / "vocab.tgt.yml")]
