"""Messages, transport and recordings."""
