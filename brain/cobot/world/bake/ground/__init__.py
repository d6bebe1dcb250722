"""Finds the nodes that a player can stand on, and the links between them."""
