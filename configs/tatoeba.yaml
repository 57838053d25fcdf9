# Tatoeba English-Chinese on a CPU. data/README.md says how to get the files.
data:
  src: en
  tgt: zh
  train: ../data/tatoeba/train.tsv
  dev: ../data/tatoeba/dev.tsv
  test: ../data/tatoeba/test.tsv
train:
  minutes: 5
  batch_tokens: 2000
