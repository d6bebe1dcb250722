"""Who plays whom under which rules, one match or many, and the score."""
