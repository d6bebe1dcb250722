"""What the squads ask of a team on one tick."""

from dataclasses import dataclass

from cobot.wire.messages import Notice, Role, Vec

WIRE_ROLES = (Role.STORM, Role.SUPPRESS)
"""By a role's bit in a distribution."""


@dataclass(slots=True)
class Counsel:
    roles: dict[int, Role]
    """By slot: the role each bot really plays now. Absent outside an encounter."""
    focus: dict[int, Vec]
    """Where the enemy of its encounter was last seen."""
    say: dict[int, str]
    notices: list[Notice]
