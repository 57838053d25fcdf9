"""How the training sources are written."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple


class Conventions(NamedTuple):
    casings: Mapping[str, str] = {}


def learn_conventions(sources: Iterable[str]) -> Conventions:
    return Conventions()
