"""Additions to the network that are off unless asked for. The rest of it knows nothing of them."""
