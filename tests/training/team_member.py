"""What each of torchrun's processes does for test_team.py."""

import sys
from contextlib import nullcontext
from pathlib import Path

import torch
from torch.nn.parallel import DistributedDataParallel

from nmt.cli import run
from nmt.config.schema import TrainSettings
from nmt.corpus.prepared import PreparedData
from nmt.training import run as training
from nmt.training.loss import summed_loss
from nmt.training.schedule import Pace
from nmt.training.team import join_team
from tests.networks import plain_gradients, random_network
from tests.runs import first_delivery, learner_of, train_flags


def compare_gradients(team, pairs):
    settings, model = TrainSettings(softmax_sample=0, precision="fp32"), random_network(1500)
    share, whole = first_delivery(pairs, settings, team), first_delivery(pairs, settings)
    assert len(share.batch.source) < len(whole.batch.source)
    alone = plain_gradients(model)(whole.batch, (0,))[1]

    learner, updates = learner_of(model, pairs, settings, team), []
    learner.optimizer.update = lambda gradients, tokens, *_: updates.append((gradients, tokens))
    learner.learn(share, 1, Pace(0.01, 0, 0, 0))
    torch.testing.assert_close(updates, [(alone, whole.tokens)], atol=1e-3, rtol=1e-3)

    wrapped = DistributedDataParallel(model)
    summed_loss(wrapped, *share.batch, 0.1)[0].backward()
    averaged = [parameter.grad * team.size for parameter in model.parameters()]
    torch.testing.assert_close(updates[0][0], averaged, atol=1e-3, rtol=1e-3)


def forbid_writes(event, arguments):
    if event in ("os.rename", "os.mkdir") and str(arguments[0]).startswith(str(out)):
        raise AssertionError(f"a follower wrote {arguments[0]}")


if __name__ == "__main__":
    data, out = map(Path, sys.argv[1:])
    with join_team(torch.device("cpu")) as team:
        compare_gradients(team, PreparedData.load(data).train)
        if not team.leads:
            sys.addaudithook(forbid_writes)
        training.join_team = lambda device: nullcontext(team)
        for steps in (6, 9):
            assert run(["train", *train_flags(data, out, f"--steps={steps}")]) == 0
        assert run(["train", *train_flags(data, out, "--seed=2")]) == 2
