"""Influence diagrams, negotiation, trust and trickery, free of game types."""
