"""The cobot command."""
