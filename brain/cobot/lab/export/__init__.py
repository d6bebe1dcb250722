"""Recordings as tables of rounds, kills, encounters and the roles in them."""

from cobot.lab.export.tables import read_tables

__all__ = ["read_tables"]
