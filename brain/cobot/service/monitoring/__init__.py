"""What an admin sees of a running brain: its log, metrics and health check."""
