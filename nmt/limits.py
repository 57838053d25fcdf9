"""Sizes past which input is refused. Each is well above real use."""

MAX_LINE_CHARACTERS = 200_000
# Two texts of the longest kind, with every character written as a JSON escape.
MAX_RECORD_CHARACTERS = 15 * MAX_LINE_CHARACTERS
MAX_TERM_CHARACTERS = 1_000
MAX_BEAM = 200
# Text compresses about five-fold, and a very repetitive corpus fifty-fold.
MAX_ARCHIVE_EXPANSION = 500
# Attention takes time in the square of a sentence's length. Only --no-split can reach this.
MAX_SENTENCE_TOKENS = 2000
MAX_VECTOR_WIDTH = 8192
# TER takes time and memory in the square of a line's length.
MAX_TER_WORDS = 1000
# A segmenter's user dictionary. jieba's own has 350,000 words, of up to 16 characters.
MAX_DICTIONARY_WORDS = 1_000_000
MAX_DICTIONARY_WORD_CHARACTERS = 64
# In one SVG file of alignments.
MAX_DRAWN_SENTENCES = 100
