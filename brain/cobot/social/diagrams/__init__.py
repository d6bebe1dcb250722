"""Influence diagrams, and the tables that they compile to."""
