"""What a team believes, from what its bots saw and heard."""
