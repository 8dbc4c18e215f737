"""A training run, from the frozen dataset to a measured candidate."""
