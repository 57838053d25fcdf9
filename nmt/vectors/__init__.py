"""Word vectors: training, reading and exploring them, and starting embeddings from them."""
