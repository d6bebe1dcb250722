"""The team's plan for a round: what to buy, and where to go."""
