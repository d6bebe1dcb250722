"""The commands that a server's admin uses."""
