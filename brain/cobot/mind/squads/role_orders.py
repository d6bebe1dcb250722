"""What the squads ask of a team on one tick."""

from dataclasses import dataclass, field

from cobot.wire.messages import Role, Vec

WIRE_ROLES = (Role.STORM, Role.SUPPRESS)
"""By a role's bit in a distribution."""


@dataclass(slots=True)
class RoleOrders:
    roles: dict[int, Role] = field(default_factory=dict)
    """By slot: the role each bot really plays in its encounter. Absent for one that goes on with its play."""
    focus: dict[int, Vec] = field(default_factory=dict)
    """By slot: where the enemy of the bot's encounter was last seen. Absent outside an encounter."""
