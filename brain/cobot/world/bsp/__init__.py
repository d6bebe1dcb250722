"""Reads a map's .bsp file, and traces points and players through it."""
