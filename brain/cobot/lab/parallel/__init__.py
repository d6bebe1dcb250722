"""Shares work out among processes or machines, whatever the work is."""
