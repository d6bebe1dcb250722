"""What the brain keeps on disk: the store and recordings."""
