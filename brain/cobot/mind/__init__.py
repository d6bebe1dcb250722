"""Beliefs, desires and intentions: percepts in, orders out."""
