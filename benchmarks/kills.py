"""Kills a run on the sample corpus at random moments, and compares it with an unbroken run."""

import argparse
import random
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from benchmarks.ours import TRAIN
from benchmarks.process import note
from nmt.checkpoint.tensors import load_tensors


def weights(run: Path) -> list[bytes]:
    latest, _ = load_tensors(run / "resume.safetensors")
    best = (run / "model.safetensors").read_bytes()
    return [best, *(latest[name].numpy().tobytes() for name in sorted(latest))]


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.kills", description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--steps", type=int, default=600)
    parser.add_argument("--within", type=float, default=12, help="seconds after each start")
    args = parser.parse_args()
    rng = random.Random(0)

    def train(out: Path, timeout: float | None = None) -> None:
        # Frequent validations give the kills more writes to land in.
        flags = ["--steps", str(args.steps), "--device=cpu", "--set=train.validate_every=20"]
        subprocess.run(
            [*TRAIN, "--out", out, *flags], capture_output=True, check=True, timeout=timeout
        )

    with tempfile.TemporaryDirectory() as scratch:
        broken, unbroken = Path(scratch, "broken"), Path(scratch, "unbroken")
        for kill in range(1, args.kills + 1):
            with suppress(subprocess.TimeoutExpired):
                train(broken, rng.uniform(0, args.within))
                raise SystemExit(f"The run ended before kill {kill}. Give it more --steps.")
            state = broken / "resume.safetensors"
            step = load_tensors(state)[1]["position"]["step"] if state.exists() else 0
            note(f"kill {kill}: saved at step {step}")
        train(broken)
        train(unbroken)
        if weights(broken) != weights(unbroken):
            raise SystemExit("The weights differ.")
    print(f"After {args.kills} kills, the weights and the optimiser equal an unbroken run's.")


if __name__ == "__main__":
    main()
