"""CO-Bot: Counter-Strike 1.6 bots that play as a team."""
