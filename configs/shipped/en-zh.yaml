# Step 1 of README.md, English to Chinese.
data:
  src: en
  tgt: zh
  train:
    - ../../data/tatoeba/train.tsv
    - ../../data/tatoeba/extra.tsv
    - ../../data/sample/train.tsv
  dev: ../../data/tatoeba/dev.tsv
  test: ../../data/tatoeba/test.tsv
vectors:
  source: google-bert/bert-base-uncased
  target: google-bert/bert-base-chinese
  rate: 0.5
model:
  dropout: 0.27
train:
  epochs: 28
  batch_tokens: 2000
  learning_rate: 0.004
  weight_decay: 0.1
  term_rate: 0.3
  validate_every: 2000
