# Step 1 of README.md: from random weights, so that it errs elsewhere than en-zh.yaml's model does.
data:
  src: en
  tgt: zh
  train:
    - ../../data/tatoeba/train.tsv
    - ../../data/tatoeba/extra.tsv
    - ../../data/sample/train.tsv
  dev: ../../data/tatoeba/dev.tsv
  test: ../../data/tatoeba/test.tsv
model:
  dropout: 0.25
train:
  epochs: 16
  batch_tokens: 2000
  learning_rate: 0.004
  weight_decay: 0.05
  term_rate: 0.4
