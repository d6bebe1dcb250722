"""Matches, the sandbox and experiments."""
