"""Turns a map into an atlas, once. Nothing here runs during a tick."""
