"""One bot: what it intends, where it looks, and the orders that follow."""
