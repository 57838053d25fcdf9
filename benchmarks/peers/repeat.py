"""`repeat.py MODULE CALLS`: calls a peer's `main` several times in one process.

CALLS is a JSON list of [stdin, stdout, argument, ...]. This runs in the peers' own environment.
"""

import importlib
import json
import sys
from contextlib import redirect_stdout
from pathlib import Path

SEPARATOR = "--- end of call ---"


def main() -> None:
    module, calls = sys.argv[1:]
    peer = importlib.import_module(module)
    for source, output, *arguments in json.loads(calls):
        sys.argv = [module, *arguments]
        with Path(source).open() as sys.stdin, Path(output).open("w") as out, redirect_stdout(out):
            peer.main()
        print(SEPARATOR, file=sys.stderr, flush=True)


if __name__ == "__main__":
    main()
