"""What tests of the report have in common."""

import json
import random
import re
from pathlib import Path

from tests.runs import SAMPLE


def figures_in(path):
    page = Path(path).read_text(encoding="utf-8")
    return json.loads(re.search('id="figures" type="application/json">(.*?)</script>', page)[1])


def sample_pairs(count):
    """Sources and references, from all over the sample corpus."""
    rows = (SAMPLE / "train.tsv").read_text(encoding="utf-8").splitlines()
    pairs = [row.split("\t") for row in random.Random(0).sample(rows, count)]
    return [source for source, _ in pairs], [target for _, target in pairs]


def spoilt(lines, share, seed=0):
    """The lines, with about this share of their characters lost."""
    rng = random.Random(seed)
    return ["".join(c for c in line if rng.random() >= share) for line in lines]
