"""Times `Translator` from raw text to raw text. The other benchmarks run this in a fresh process,
so that no cache holds the timed sentences."""

import argparse
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.texts import load_lines, save_lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("cold", type=Path, help="sentences for the first call")
    parser.add_argument("warm", type=Path, help="other sentences, for the second")
    parser.add_argument("--output", type=Path, help="file for the second call's translations")
    parser.add_argument("--beam", type=int, default=5)
    parser.add_argument("--threads", type=int)
    parser.add_argument("--glossary", type=Path)
    parser.add_argument("--one-at-a-time", action="store_true")
    args = parser.parse_args()
    seconds: dict[str, float] = {}

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        seconds[name] = time.perf_counter() - start

    with timed("load"):
        from nmt.translator import Translator

        translator = Translator.load(args.model, device="cpu", threads=args.threads)

    glossary = None
    if args.glossary:
        with timed("glossary"):
            from nmt.glossary import Glossary

            languages = translator.pipeline.settings
            glossary = Glossary.load(args.glossary, languages.src, languages.tgt)

    for name, path in (("cold", args.cold), ("warm", args.warm)):
        lines = load_lines(path)
        calls = [[line] for line in lines] if args.one_at_a_time else [lines]
        with timed(name):
            texts = [
                translation.text
                for call in calls
                for translation in translator.translate(call, beam=args.beam, glossary=glossary)
            ]
    if args.output:
        save_lines(args.output, texts)
    print(json.dumps(seconds))


if __name__ == "__main__":
    main()
