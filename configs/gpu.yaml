# A larger model, for a GPU and a million pairs or more. These are usual values, not tuned ones.
# Name the corpus with --train, or prepare it with this file and give --data.
data:
  vocab_size: 16000
  max_length: 150
model:
  embedding_size: 512
  hidden_size: 1024
  attention_size: 512
  encoder_layers: 2
  decoder_layers: 2
  dropout: 0.2
train:
  epochs: 15
  batch_tokens: 16000
  learning_rate: 0.001
  warmup_steps: 500
  validate_every: 1000
