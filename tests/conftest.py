import signal

import pytest
import torch

from nmt.cli import run
from tests.runs import SAMPLE, TINY

torch.set_num_threads(1)  # the networks are tiny, and tests run side by side
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job ignores it


@pytest.fixture(scope="session")
def small_corpus(tmp_path_factory):
    """Every fifth pair of the sample corpus."""
    path = tmp_path_factory.mktemp("corpus") / "pairs.tsv"
    path.write_bytes(b"".join((SAMPLE / "train.tsv").read_bytes().splitlines(keepends=True)[::5]))
    return path


@pytest.fixture(scope="session")
def small_data(small_corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prepared")
    flags = ["--train", str(small_corpus), "--set", "data.vocab_size=1500", "--threads", "1"]
    assert run(["prepare", *flags, "--out", str(folder)]) == 0
    return folder


@pytest.fixture(scope="session")
def tiny_model(small_data, tmp_path_factory):
    """The run folder of a small English-Chinese model."""
    folder = tmp_path_factory.mktemp("run")
    assert (
        run(["train", "--data", str(small_data), "--out", str(folder), "--steps=250", *TINY]) == 0
    )
    return folder
