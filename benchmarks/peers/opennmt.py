"""OpenNMT-py and its successor eole, which share most of their options and logs."""

from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.machine import has_bf16
from benchmarks.peers.peer import WIDTH, Job, Peer, logged_numbers, save_config
from benchmarks.process import Command
from benchmarks.texts import load_lines, save_lines

# Enough pairs to sort into batches of like length, and few enough to load in a second or two.
_BUCKET_PAIRS = 30_000
# Their batch size counts padding, of which a sorted batch has about 3%.
_PADDING = 1.03


class _Family(Peer):
    rate_pattern = r"\d+/\s*(\d+) tok/s"
    search_batch = 256

    def data_config(self, folder: Path) -> dict[str, Any]:
        source, target = self.training_files
        return {
            "data": {"corpus_1": {"path_src": source, "path_tgt": target}},
            "src_vocab": _write_vocabulary(Path(source), folder / "vocab.src"),
            "tgt_vocab": _write_vocabulary(Path(target), folder / "vocab.tgt"),
            "seed": 1,
            "report_every": 5,
        }

    def training_config(self, steps: int) -> dict[str, Any]:
        sizes = self.corpus.sizes
        return {
            "dropout": [0.2],
            "label_smoothing": 0.1,
            "optim": "adam",
            "learning_rate": 0.003,
            # Tuned as a decay from step 600, every 100 steps, in 11 epochs of Tatoeba.
            "start_decay_steps": round(steps * 0.53),
            "decay_steps": max(round(steps * 0.088), 1),
            "learning_rate_decay": 0.6,
            "max_grad_norm": 5,
            "batch_type": "tokens",
            "normalization": "tokens",
            "batch_size": round(self.batch_pairs * sizes.padded_length * _PADDING),
            "bucket_size": min(sizes.pairs, _BUCKET_PAIRS),
            "num_workers": 0,
            "train_steps": steps,
            "save_checkpoint_steps": steps,
            "valid_steps": steps + 1,
        }

    def search_arguments(self, job: Job) -> Command:
        return [
            *("-src", job.source, "-output", job.output, "-beam_size", job.beam),
            *("-batch_size", job.batch, "-batch_type", "sents", "-report_time"),
            *("-max_length", self.output_limit, "-max_length_ratio", self.length_limit),
        ]

    def search_seconds(self, log: str, outputs: list[str]) -> float:
        # The times in the log have too few digits; the rate is from the same clock.
        tokens = sum(len(output.split()) for output in outputs)
        return tokens / logged_numbers(log, r"Tokens per second: ([\d.]+)")[-1]

    def count_parameters(self, log: str) -> int:
        return int(logged_numbers(log, r"number of parameters: (\d+)")[0])


class Eole(_Family):
    name = "eole"
    title = "eole 0.6.4"
    epochs = 11.0
    entry_point = "eole.bin.main"
    precision = "bf16" if has_bf16() else "fp32"

    def train_command(self, folder: Path, steps: int) -> Command:
        config = self.data_config(folder) | {
            # `architecture: rnn` would silently make the encoder one-directional.
            "model": {
                "hidden_size": WIDTH,
                "layers": 1,
                "input_feed": 1,
                # The default adds sinusoids, even to an RNN.
                "embeddings": {"word_vec_size": WIDTH, "position_encoding_type": None},
                "encoder": {"encoder_type": "brnn", "rnn_type": "GRU"},
                "decoder": {"decoder_type": "rnn", "rnn_type": "GRU", "global_attention": "mlp"},
            },
            "training": self.training_config(steps)
            | {"model_path": str(folder / "weights"), "compute_dtype": self.precision},
        }
        path = save_config(folder / "config.yaml", config)
        return [self.python.with_name("eole"), "train", "-config", path]

    def translate_arguments(self, job: Job) -> Command:
        model = ("-model_path", self.model / "weights", "-compute_dtype", self.precision)
        return ["predict", *model, *self.search_arguments(job)]


class OpenNmt(_Family):
    name = "opennmt"
    title = "OpenNMT-py 3.5.1"
    entry_point = "onmt.bin.translate"

    def train_command(self, folder: Path, steps: int) -> Command:
        config = self.data_config(folder) | self.training_config(steps)
        config |= {
            "save_model": str(folder / "weights"),
            "encoder_type": "brnn",
            "decoder_type": "rnn",
            "rnn_type": "GRU",
            "layers": 1,
            "hidden_size": WIDTH,
            "word_vec_size": WIDTH,
            "global_attention": "mlp",
            "input_feed": 1,
            "model_dtype": "fp32",  # it has no bf16 on a CPU
        }
        path = save_config(folder / "config.yaml", config)
        return [self.python.with_name("onmt_train"), "-config", path]

    def translate_arguments(self, job: Job) -> Command:
        return ["-model", next(self.model.glob("weights_step_*.pt")), *self.search_arguments(job)]

    @property
    def environment(self) -> dict[str, str]:
        # Its checkpoints are pickles; the only one loaded is the one trained here.
        return super().environment | {"TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1"}


def _write_vocabulary(pieces: Path, path: Path) -> str:
    """What their `build_vocab` writes, without the seconds that it takes to start."""
    counts = Counter(piece for line in load_lines(pieces) for piece in line.split())
    return str(save_lines(path, (f"{piece}\t{count}" for piece, count in counts.most_common())))
