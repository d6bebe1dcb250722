"""Genetic tuning of how bots play."""
