# Step 3 of README.md, for either direction: the real pairs, and each side beside its translation.
data:
  train:
    - ../../runs/real.en,../../runs/real.zh
    - ../../runs/real.en,../../runs/taught.zh
    - ../../runs/taught.en,../../runs/real.zh
  dev: ../../data/tatoeba/dev.tsv
  test: ../../data/tatoeba/test.tsv
model:
  dropout: 0.2
train:
  epochs: 4.5
  batch_tokens: 3000
  learning_rate: 0.002
  weight_decay: 0.05
  dropout_ramp_epochs: 0
  validate_every: 2000
