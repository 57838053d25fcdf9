# configs/tatoeba.yaml, with embeddings that start from BERT's. Needs the `pretrained` extra, and
# downloads 850 MB once. For Chinese to English, swap the languages and the two models.
data:
  src: en
  tgt: zh
  train: ../data/tatoeba/train.tsv
  dev: ../data/tatoeba/dev.tsv
  test: ../data/tatoeba/test.tsv
vectors:
  source: google-bert/bert-base-uncased
  target: google-bert/bert-base-chinese
train:
  minutes: 5
  batch_tokens: 2000
