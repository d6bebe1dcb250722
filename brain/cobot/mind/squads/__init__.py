"""Squads in play: encounters, the roles negotiated for them, and dealings with human team-mates."""

from cobot.mind.squads.role_orders import RoleOrders
from cobot.mind.squads.squads import Squads

__all__ = ["RoleOrders", "Squads"]
