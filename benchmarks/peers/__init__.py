"""nmt beside eole, OpenNMT-py, JoeyNMT and Marian, each as a GRU with additive attention."""
