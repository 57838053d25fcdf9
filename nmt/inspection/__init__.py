"""What preprocessing makes of a sentence or a corpus, for `nmt inspect`."""
