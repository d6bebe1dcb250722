"""Feeds ticks to the brain in place of a bridge, and writes commentary on what it decides."""
