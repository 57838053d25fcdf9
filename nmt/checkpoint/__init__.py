"""The versioned model folder, and the checked tensor files that it and a run are stored in."""
