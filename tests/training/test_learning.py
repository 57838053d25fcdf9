import copy
import json
import random

import pytest
import torch

from nmt import Translator
from nmt.cli import run
from nmt.config.schema import Config, TrainSettings
from nmt.corpus.prepared import PreparedData
from nmt.fast.workers import Workers
from nmt.training import schedule
from nmt.training.backend import choose_path
from nmt.training.cuda_gradients import blank_batch, fill, padded_shape
from nmt.training.optimizer import BETAS, Optimizer
from nmt.training.position import Position
from nmt.training.schedule import Pace
from tests.networks import plain_gradients, random_network
from tests.runs import TINY, first_delivery, learner_of

WORDS = {"red": "红", "cat": "猫", "dog": "狗", "sky": "天", "sea": "海", "tea": "茶", "ice": "冰"}


@pytest.fixture(scope="module")
def toy_data(tmp_path_factory):
    """Translate word for word, in reverse order."""
    rng, folder = random.Random(0), tmp_path_factory.mktemp("toy")
    sentences = [rng.choices(list(WORDS), k=rng.randint(3, 5)) for _ in range(2500)]
    rows = [f"{' '.join(words)}\t{''.join(map(WORDS.get, words[::-1]))}\n" for words in sentences]
    (folder / "toy.tsv").write_text("".join(rows), "utf-8")
    flags = ["--set=data.vocab_size=300", "--threads=1", "--out", str(folder / "data")]
    assert run(["prepare", "--train", str(folder / "toy.tsv"), *flags]) == 0
    return folder / "data"


@pytest.mark.parametrize(
    "setting",
    [
        "model.attention=bahdanau",
        "model.attention=none",
        "train.teacher_forcing=0.7",
        "train.fast=false",
    ],
)
def test_a_tiny_model_learns_a_toy_task(toy_data, tmp_path, setting):
    flags = ["--steps=300", *TINY, "--set=train.term_rate=0", "--set=model.dropout=0"]
    flags += ["--set=train.batch_tokens=200", f"--set={setting}"]
    assert run(["train", "--data", str(toy_data), "--out", str(tmp_path), *flags]) == 0
    assert json.loads((tmp_path / "report.json").read_bytes())["test"]["beam"]["bleu"] > 85
    assert Translator.load(tmp_path).translate(["red cat sky"])[0].text == "天猫红"


@pytest.mark.parametrize("clip_norm", [0.01, 1000])
def test_the_optimizer_is_torchs_adamw_after_clipping(clip_norm):
    model = random_network()
    twin = copy.deepcopy(model)
    ours = Optimizer(model, TrainSettings(clip_norm=clip_norm), Workers(2, 2))
    groups = [
        {"params": [parameter], "weight_decay": 0.3 * (parameter.dim() > 1)}
        for parameter in twin.parameters()
    ]
    theirs = torch.optim.AdamW(groups, lr=0.01, betas=BETAS)
    for step in (1, 2, 3):
        gradients = [step**3 * torch.randn_like(parameter) for parameter in twin.parameters()]
        for parameter, gradient in zip(twin.parameters(), gradients, strict=True):
            parameter.grad = gradient / 50
        torch.nn.utils.clip_grad_norm_(twin.parameters(), clip_norm)
        theirs.step()
        ours.update(gradients, 50, [0.01] * len(gradients), 0.3, step)
    torch.testing.assert_close(list(model.parameters()), list(twin.parameters()))


@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 1e-4), ("bf16", 0.05)])
def test_worker_threads_give_the_plain_gradient(small_data, monkeypatch, precision, tolerance):
    monkeypatch.setattr("nmt.model.hardware.has_bf16", lambda device: True)
    pairs, model = PreparedData.load(small_data).train, random_network(1500)
    settings = TrainSettings(threads=3, softmax_sample=0, precision=precision)
    learner, delivery = learner_of(model, pairs, settings), first_delivery(pairs, settings)
    learner.learn(delivery, 1, Pace(0.01, 0, 0, 0))  # a bf16 copy of the weights must follow this
    fast = learner.gradients(delivery.batch, (1,))[1]
    plain = plain_gradients(model)(delivery.batch, (1,))[1]
    assert learner.gradients.workers.count == 3
    assert (learner.gradients.twin is model) == (precision == "fp32")
    for ours, expected in zip(fast, plain, strict=True):
        assert (ours - expected).norm() <= tolerance * expected.norm()


@pytest.mark.parametrize(
    ("settings", "paths"),
    [
        ({}, "cpu cuda plain"),
        ({"train": {"fast": False}}, "plain plain plain"),
        ({"model": {"cell": "lstm"}}, "plain cuda plain"),
        ({"model": {"contextual": "bert"}}, "plain plain plain"),
        ({"consistency": {"method": "rdrop"}}, "plain cuda plain"),
    ],
)
def test_a_fast_path_is_taken_only_where_it_computes_the_same(settings, paths):
    devices = map(torch.device, ("cpu", "cuda", "mps"))
    assert [choose_path(Config(**settings), device) for device in devices] == paths.split()


def test_padding_to_a_cuda_graphs_shape_changes_no_gradient(small_data):
    settings = TrainSettings(batch_tokens=333)
    batch = first_delivery(PreparedData.load(small_data).train, settings).batch
    padded = blank_batch([(a + 1, b + 1) for a, b in padded_shape(batch)], torch.device("cpu"))
    padded[0].fill_(20)  # what an earlier batch left
    fill(padded, batch)
    gradients = plain_gradients(random_network(1500))
    torch.testing.assert_close(
        gradients(padded, (1,)), gradients(batch, (1,)), atol=1e-4, rtol=1e-4
    )


@pytest.mark.parametrize(
    ("budget", "used"),
    [({"steps": 1000}, "step"), ({"minutes": 1000 / 60}, "seconds"), ({"epochs": 1000}, "epochs")],
)
def test_the_rate_falls_to_zero_at_the_end_of_any_budget(budget, used):
    settings = TrainSettings(learning_rate=1, **budget)
    positions = [Position(**{"step": 99, used: amount}) for amount in (400, 700, 1001)]
    assert [schedule.learning_rate(settings, at) for at in positions] == pytest.approx([1, 0.5, 0])
    assert [schedule.is_over(settings, at) for at in positions] == [False, False, True]


def test_the_rate_warms_up_and_dropout_grows():
    settings = TrainSettings(learning_rate=1, warmup_steps=3, dropout_ramp_epochs=4)
    assert [schedule.learning_rate(settings, Position(step)) for step in (0, 1, 9)] == [
        0.25,
        0.5,
        1,
    ]
    config = Config(model={"dropout": 0.4}, train=settings)
    assert [schedule.pace(config, Position(epoch=n)).dropout for n in (0, 1, 9)] == [0, 0.1, 0.4]
    at_once = Config(model={"dropout": 0.4}, train={"dropout_ramp_epochs": 0})
    assert schedule.pace(at_once, Position()).dropout == 0.4


@pytest.mark.parametrize(
    ("budget", "expected"),
    [
        ({"epochs": 8}, (0.3, 0.05)),
        ({"steps": 1600}, (0.37, 0.1)),
        ({"minutes": 32}, (0.44, 0.2)),
        ({"minutes": 5000}, (0.51, 0.4)),
        ({"minutes": 5000, "weight_decay": 0}, (0.51, 0)),
    ],
)
def test_regularisation_follows_the_passes_that_the_budget_allows(budget, expected):
    position = Position(step=700, epoch=7, epochs=7, seconds=7 * 60)
    assert schedule.regularisation(Config(train=budget), position) == pytest.approx(expected)
