# Step 1 of README.md, Chinese to English: as large as fits in 12 MB.
data:
  src: zh
  tgt: en
  train:
    - ../../data/tatoeba/train.tsv
    - ../../data/tatoeba/extra.tsv
    - ../../data/sample/train.tsv
  dev: ../../data/tatoeba/dev.tsv
  test: ../../data/tatoeba/test.tsv
  vocab_size: 6000
vectors:
  source: google-bert/bert-base-chinese
  target: google-bert/bert-base-uncased
  rate: 0.5
model:
  hidden_size: 320
  dropout: 0.3
train:
  epochs: 34
  batch_tokens: 2000
  learning_rate: 0.004
  weight_decay: 0.1
  validate_every: 2000
