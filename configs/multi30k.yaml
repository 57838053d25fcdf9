# Multi30k German to English on a CPU, with test2016. data/README.md says how to get the files.
data:
  src: de
  tgt: en
  train: ../data/multi30k/train.de,../data/multi30k/train.en
  dev: ../data/multi30k/val.de,../data/multi30k/val.en
  test: ../data/multi30k/test.de,../data/multi30k/test.en
train:
  epochs: 16
  batch_tokens: 2000
