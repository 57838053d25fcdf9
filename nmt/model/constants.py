"""Numbers that the network shares with its fast form, which does not import torch."""

# The decoder's table doubles as its output layer, which wants smaller weights than a GRU's input.
INPUT_SCALE = 2.0
NORM_EPSILON = 1e-5
