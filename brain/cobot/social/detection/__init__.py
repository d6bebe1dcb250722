"""How bots tell that a mate is a trickster."""
