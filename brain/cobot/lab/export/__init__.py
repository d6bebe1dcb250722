"""Recordings as tables of rounds, kills, encounters, the roles in them, and negotiations."""

from cobot.lab.export.tables import read_tables

__all__ = ["read_tables"]
