"""What a tick asks of an atlas: where a position is, how far away, and by which route."""
