"""Sizes past which input is refused. Each is well above real use."""

MAX_LINE_CHARACTERS = 200_000
MAX_BEAM = 200
# Text compresses about five-fold, and a very repetitive corpus fifty-fold.
MAX_ARCHIVE_EXPANSION = 500
