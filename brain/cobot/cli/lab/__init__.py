"""The commands that play, replay and study matches."""
