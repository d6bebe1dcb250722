"""The influence diagram that chooses among plays, paid in the chance of winning the round."""
