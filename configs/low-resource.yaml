# A few thousand pairs and untranslated text in the target language, on a CPU:
#   python train.py --config configs/low-resource.yaml --train pairs.tsv --mono target.txt
# Back-translation by beam search is the one method that paid for its time: see docs/results.md.
train:
  minutes: 10
mono:
  reverse_share: 0.25
