"""The special token ids, which are the same in every vocabulary."""

PAD, UNK, BOS, EOS = range(4)

# A span that must reach the output unchanged (a number, a URL, a glossary term) is written
# `MARK its words SLOT` in the source. The model answers with that slot, and the text is filled in.
MARK = 4
SLOTS = range(5, 13)

SPECIAL_COUNT = SLOTS.stop
