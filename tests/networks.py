"""Small random networks and sentences for tests."""

from functools import partial

import numpy as np
import torch

from nmt.config.schema import ModelSettings
from nmt.model.seq2seq import Seq2Seq
from nmt.tokens import EOS, SPECIAL_COUNT
from nmt.training.gradients import PlainGradients
from nmt.training.loss import summed_loss

SHAPES = {
    "attention": {},
    "no attention": {"attention": "none"},
    "deep": {"encoder_layers": 2, "decoder_layers": 3, "embedding_size": 20},
}
CELLS = {
    "lstm": {"cell": "lstm"},
    "deep lstm": {"cell": "lstm", **SHAPES["deep"]},
    "rnn": {"cell": "rnn"},
}
EVERY_SHAPE = SHAPES | CELLS  # nmt.fast has only the first


def random_network(vocab=150, seed=0, **settings):
    torch.manual_seed(seed)
    sizes = {"embedding_size": 32, "hidden_size": 32, "attention_size": 12, "dropout": 0}
    model = Seq2Seq(ModelSettings(**sizes | settings), vocab, vocab)
    for parameter in model.parameters():  # so that no bias or gain is at its neutral value
        parameter.data += 0.1 * torch.randn_like(parameter)
    return model.eval()


def plain_gradients(model, precision="fp32"):
    return PlainGradients(model, partial(summed_loss, model, smoothing=0.1), precision)


def random_sentences(count, vocab=150, seed=0, longest=9):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(1, longest, count)
    return [[*rng.integers(SPECIAL_COUNT, vocab, length).tolist(), EOS] for length in lengths]
