"""How tricksters lie."""
