"""The game's rules and what is known of a map."""
