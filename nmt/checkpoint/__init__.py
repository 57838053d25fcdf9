"""The versioned model folder, and the resume state beside it."""
