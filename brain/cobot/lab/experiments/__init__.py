"""The thesis's experiments, drills of the negotiation rules, and the training of role tables."""
