"""`cobot doctor`: finds the mistakes in a game server's set-up."""
