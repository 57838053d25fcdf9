import os
import subprocess
import sys
from itertools import count, islice

import pytest

from nmt.corpus.parallel import MIN_BATCHES_FOR_WORKERS, map_in_order
from nmt.errors import UserError
from tests.runs import ROOT


def test_workers_keep_the_order_and_read_little_ahead():
    numbers = count()
    results = map_in_order(str, numbers, workers=2)
    assert list(islice(results, 30)) == list(map(str, range(30)))
    results.close()
    assert next(numbers) <= 35


def test_a_dead_worker_is_a_message():
    with pytest.raises(UserError, match="--threads 1"):
        list(map_in_order(os._exit, [1] * MIN_BATCHES_FOR_WORKERS, workers=2))


def test_workers_do_not_outlive_a_killed_parent():
    code = (
        "import itertools, time\n"
        "from nmt.corpus.parallel import map_in_order\n"
        "for _ in map_in_order(time.sleep, itertools.repeat(0.05), 2): print(flush=True)"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, **pipes) as parent:
        assert parent.stdout.readline()
        parent.kill()
        parent.communicate(timeout=30)  # the workers share the pipes, which close with the last
