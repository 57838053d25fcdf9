# The sample corpus: about a minute on a laptop. `python train.py` with no options runs this.
data:
  src: en
  tgt: zh
  train: ../data/sample/train.tsv
  dev: ../data/sample/dev.tsv
  test: ../data/sample/test.tsv
train:
  minutes: 1
  batch_tokens: 1000
