# Step 4 of README.md, for either direction: one pass over the cleanest of the real pairs.
data:
  train: ../../data/tatoeba/train.tsv
  dev: ../../data/tatoeba/dev.tsv
  test: ../../data/tatoeba/test.tsv
train:
  epochs: 1
  batch_tokens: 2000
  learning_rate: 0.0005
  warmup_steps: 10
  softmax_sample: 0
