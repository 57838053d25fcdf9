"""Times nmt beside eole, OpenNMT-py, JoeyNMT and Marian on Linux, and prints one table.

The peers are installed in the scratch folder, where models and results are kept too. A stage
replaces the earlier results of the systems that it runs. Only `models` may share the machine.
"""

import argparse
from fractions import Fraction
from pathlib import Path

from benchmarks import machine
from benchmarks.peers import report, stages
from benchmarks.peers.corpus import Corpus
from benchmarks.peers.joey import Joey
from benchmarks.peers.marian import Marian
from benchmarks.peers.opennmt import Eole, OpenNmt
from benchmarks.peers.own import Nmt
from nmt.errors import UserError

_SPLITS = ("train", "dev", "test")
_NAMES = [system.name for system in (Eole, OpenNmt, Joey, Marian, Nmt)]


def _epochs(text: str) -> tuple[str, float]:
    name, epochs = text.split("=")
    if name not in _NAMES or float(epochs) <= 0:
        raise ValueError(text)
    return name, float(epochs)


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.peers", description=__doc__)
    add = parser.add_argument
    add("--scratch", type=Path, required=True)
    add("--corpus", type=Path, help="a folder with train.tsv, dev.tsv and test.tsv")
    for split in _SPLITS:
        add(f"--{split}", help=f"in place of {split}.tsv: any corpus that nmt reads")
    add("--src", default="en")
    add("--tgt", default="zh")
    add("--stages", nargs="*", choices=stages.STAGES, default=stages.STAGES, help="none: print")
    add("--systems", nargs="+", choices=_NAMES, default=_NAMES)
    add("--epochs", nargs="+", type=_epochs, default=[], metavar="SYSTEM=N")
    add("--rounds", type=int, default=3)
    add("--seconds", type=float, default=5, help="of steps in each timed training run")
    add("--sentences", type=int, default=1000, help="the most test sentences to translate")
    add("--length-limit", type=float, default=3, help="of a peer's output, times its source")
    add("--fractions", nargs="+", type=Fraction, default=[1 / 10, 1 / 6], help="of eole's time")
    add("--threads", type=int, default=2)
    add("--model", type=Path, help="an nmt model to search with, in place of one trained here")
    add("--config", type=Path, help="nmt's training config")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="one of nmt's settings")
    args = parser.parse_args()
    if not (args.corpus or all(getattr(args, split) for split in _SPLITS)):
        parser.error("give --corpus, or --train, --dev and --test")
    return args


def main() -> None:
    args = _parse()
    splits = {split: getattr(args, split) or str(args.corpus / f"{split}.tsv") for split in _SPLITS}
    corpus = Corpus(splits, args.src, args.tgt, args.scratch.absolute())
    corpus.write(args.sentences)

    settings = [f"--set={assignment}" for assignment in args.set]
    settings += [f"--config={args.config}"] if args.config else []
    nmt = Nmt(corpus, args.threads, settings, args.model)
    eole = Eole(corpus, args.threads, args.length_limit)
    others = (peer(corpus, args.threads, args.length_limit) for peer in (OpenNmt, Joey, Marian))
    peers = [eole, *others]
    chosen = [system for system in (*peers, nmt) if system.name in args.systems]
    for system in chosen:
        system.folder.mkdir(exist_ok=True)

    if stages.MODELS in args.stages:
        stages.train_models(chosen, dict(args.epochs))
    machine.keep_to_cores(args.threads)
    if stages.TRAIN_SPEED in args.stages:
        stages.time_training(chosen, args.rounds, args.seconds)
    if stages.SEARCH_SPEED in args.stages:
        stages.time_search(chosen, args.rounds)
    if stages.TIME_TO_BLEU in args.stages and nmt in chosen:
        stages.time_to_bleu(nmt, eole, args.fractions)

    results = {
        system.title: {stage: stages.load(system, stage) for stage in stages.STAGES}
        for system in (*peers, nmt)
    }
    print(report.comparison(results.pop(nmt.title), results, results[eole.title]))
    print(f"\n{corpus.sizes.pairs:,} training pairs; {machine.describe(args.threads)}.")


if __name__ == "__main__":
    try:
        main()
    except UserError as error:
        raise SystemExit(str(error)) from None
