"""Feeds ticks to the brain in place of a bridge, and tells in words what it decides."""
