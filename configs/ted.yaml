# Long segments on a CPU, as in the terminology challenge: see docs/glossary.md.
data:
  vocab_size: 8000
  max_length: 150
train:
  batch_tokens: 2000
  minutes: 60
