train:
  minutes: 10
