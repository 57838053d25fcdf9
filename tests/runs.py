"""What tests that train have in common."""

from pathlib import Path

from nmt.checkpoint.tensors import load_tensors
from nmt.cli import run
from nmt.config.schema import Config
from nmt.corpus.batches import plan_batches
from nmt.training.backend import Backend
from nmt.training.feed import Feed
from nmt.training.recipes import RecipeLearner
from nmt.training.team import Team

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "data" / "sample"
TINY = [
    "--device=cpu",
    "--threads=1",
    "--set=model.embedding_size=48",
    "--set=model.hidden_size=48",
    "--set=model.attention_size=16",
    "--set=train.batch_tokens=400",
    "--set=train.learning_rate=0.015",
]


def first_delivery(pairs, settings, team=Team()):  # noqa: B008
    plan = next(plan_batches(pairs, settings.batch_tokens, settings.seed))
    return Feed(pairs, settings, team)[plan]


def learner_of(model, pairs, settings, team=Team()):  # noqa: B008
    config = Config(model=model.settings, train=settings)
    return RecipeLearner(config, model, pairs, Backend(config, model.device, team))


def train_flags(data, out, *more):
    return ["--data", str(data), "--out", str(out), *TINY, *more]


def train(data, out, *more):
    return run(["train", *train_flags(data, out, *more)])


def saved_state(folder):
    """The optimiser's tensors, and the position without its times."""
    tensors, notes = load_tensors(folder / "resume.safetensors")
    position = notes["position"]
    for timed in (position, *position["curves"]):
        timed.pop("seconds", None)
    del position["reverse_seconds"]
    return {name: tensor.numpy().tobytes() for name, tensor in tensors.items()}, position
