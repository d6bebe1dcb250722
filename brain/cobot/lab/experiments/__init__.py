"""The thesis's experiments, and the training of role tables."""
