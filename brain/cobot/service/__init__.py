"""The daemon and what it keeps on disk."""
