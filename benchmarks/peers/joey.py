"""JoeyNMT."""

from pathlib import Path

import yaml

from benchmarks.peers.corpus import MAX_PIECES
from benchmarks.peers.peer import WIDTH, Job, Peer, logged_numbers, save_config
from benchmarks.process import Command


class Joey(Peer):
    name = "joeynmt"
    title = "JoeyNMT 2.3.0"
    entry_point = "joeynmt.__main__"
    rate_pattern = r"Tokens per Sec:\s+(\d+)"
    search_batch = 128

    def train_command(self, folder: Path, steps: int) -> Command:
        corpus = self.corpus
        side = {"level": "word", "lowercase": False, "max_length": MAX_PIECES}
        layer = {
            "type": "recurrent",
            "rnn_type": "gru",
            "embeddings": {"embedding_dim": WIDTH},
            "num_layers": 1,
            "dropout": 0.2,
        }
        config = {
            "name": "peer",
            "joeynmt_version": "2.3.0",
            "model_dir": str(folder / "weights"),
            "use_cuda": False,
            "fp16": False,  # it has no bf16
            "random_seed": 1,
            "data": {
                "train": str(corpus.pieces("train", corpus.src).with_suffix("")),
                "dev": str(corpus.pieces("few-dev", corpus.src).with_suffix("")),
                "dataset_type": "plain",
                "src": side | {"lang": corpus.src},
                "trg": side | {"lang": corpus.tgt},
            },
            "testing": {
                "beam_alpha": 1.0,
                "batch_type": "sentence",
                "max_output_length": self.output_limit,
                "eval_metrics": ["bleu"],
            },
            "training": {
                "optimizer": "adam",
                "learning_rate": 0.003,
                # A constant rate: it crashes with no scheduler.
                "scheduling": "exponential",
                "decrease_factor": 1.0,
                "clip_grad_norm": 5.0,
                "label_smoothing": 0.1,
                "normalization": "tokens",
                # Its token batches count padding, and it does not sort by length.
                "batch_type": "sentence",
                "batch_size": round(self.batch_pairs),
                "epochs": steps,
                "updates": steps,
                "validation_freq": 2 * steps + 2,
                "logging_freq": 2,
                "early_stopping_metric": "loss",
                "shuffle": True,
                "keep_best_ckpts": 1,
            },
            "model": {
                "initializer": "xavier_uniform",
                "embed_initializer": "normal",
                "embed_init_weight": 0.1,
                "bias_initializer": "zeros",
                "encoder": layer | {"hidden_size": WIDTH // 2, "bidirectional": True},
                "decoder": layer
                | {
                    "hidden_size": WIDTH,
                    "hidden_dropout": 0.2,
                    "attention": "bahdanau",
                    "input_feeding": True,
                    "init_hidden": "bridge",
                },
            },
        }
        path = save_config(folder / "config.yaml", config)
        return [self.python, "-m", "joeynmt", "train", path, "--skip-test"]

    def streams(self, job: Job) -> Command:
        return [job.source, job.output]  # its option for an output file crashes

    def translate_arguments(self, job: Job) -> Command:
        """It takes beam and batch only from a config."""
        config = yaml.safe_load((self.model / "config.yaml").read_text("utf-8"))
        config["testing"] |= {"beam_size": job.beam, "batch_size": job.batch}
        return ["translate", save_config(job.output.with_suffix(".yaml"), config)]

    def search_seconds(self, log: str, outputs: list[str]) -> float:
        return logged_numbers(log, r"Generation took ([\d.]+)")[-1]

    def count_parameters(self, log: str) -> int:
        return int(logged_numbers(log, r"Total params: (\d+)")[0])
