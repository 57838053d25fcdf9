"""The settings schema, and how a config file and flags fill it."""
