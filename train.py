"""Train a translator and report its BLEU. The same as `nmt train`."""

from nmt.cli import run_alone
from nmt.cli.train import train

if __name__ == "__main__":
    run_alone(train)
