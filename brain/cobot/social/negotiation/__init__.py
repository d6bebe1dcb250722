"""How a squad agrees on its roles."""
