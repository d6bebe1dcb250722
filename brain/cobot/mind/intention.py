"""Something a bot could set out to do. The one it picks is its intention."""

from dataclasses import dataclass, field
from enum import IntEnum

from cobot.wire.messages import Item, Pace, Throw, Use, Vec
from cobot.world.compiled import Array


class Urge(IntEnum):
    """How much a desire matters. The strongest wins."""

    IDLE = 0
    DUTY = 1  # its part in the team's plan
    CHANCE = 2  # a better gun, an enemy close by
    ROLE = 3  # what its squad agreed on
    SAFETY = 4
    OBJECTIVE = 5  # the round is lost unless this is done now


@dataclass(slots=True)
class Intention:
    name: str
    urge: Urge
    node: int | None = None  # where to go; None is to stay
    pace: Pace | None = None  # None leaves it to the bot's own caution
    look: Vec | None = None  # None leaves it to the bot's own attention
    use: Use | None = None
    toss: Throw | None = None  # a grenade to throw from where it stands
    drop: Item = Item.NONE  # a gun to throw down on arrival
    end: Vec | None = None  # an exact place to go on to from the node
    escort: bool = False  # hostages follow
    detours: Array | None = field(default=None, compare=False)  # added cost by spot, to shape the route
