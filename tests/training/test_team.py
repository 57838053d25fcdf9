import json
import subprocess
import sys

from tests.runs import ROOT


def test_two_processes_have_one_process_gradient_and_one_writes(small_data, tmp_path):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone"]
    flags = ["--local-addr=127.0.0.1", "--nproc-per-node=2", "-m", "tests.training.team_member"]
    command = [*torchrun, *flags, small_data, tmp_path / "run"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Resuming at step 6") == 1
    report = json.loads((tmp_path / "run" / "report.json").read_bytes())
    assert report["steps"] == 9
    assert report["hardware"].endswith("2 processes")
