"""Translate arguments, a file or a pipe, or open a prompt. The same as `nmt translate`."""

from nmt.cli import run_alone
from nmt.cli.translate import translate

if __name__ == "__main__":
    run_alone(translate)
