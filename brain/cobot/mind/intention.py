"""Something a bot could set out to do. The one it picks is its intention."""

from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto

from cobot.wire.messages import Item, Pace, Throw, Use, Vec
from cobot.world.compiled import Array


class Priority(IntEnum):
    """How much a desire matters. The highest wins."""

    IDLE = 0
    DUTY = 1  # its part in the team's plan
    CHANCE = 2  # a better gun, an enemy close by
    ROLE = 3  # what its squad agreed on
    SAFETY = 4
    OBJECTIVE = 5  # the round is lost unless this is done now


class Activity(Enum):
    """What kind of thing a bot is doing."""

    # Tasks that the team's plan hands out.
    WAIT = auto()
    ATTACK = auto()
    FAKE = auto()
    LURK = auto()
    KEEP_BACK = auto()
    GATHER = auto()
    ROTATE = auto()
    FALL_BACK = auto()
    SAVE = auto()
    HUNT = auto()
    ROAM = auto()
    RETAKE = auto()
    GUARD = auto()
    GUARD_BOMB = auto()
    HOLD = auto()
    COVER = auto()
    CUT_OFF = auto()
    FETCH_BOMB = auto()
    PLANT = auto()
    DEFUSE = auto()
    STOP_DEFUSER = auto()
    FLEE = auto()
    FETCH_HOSTAGE = auto()
    LEAD_HOSTAGE = auto()
    ESCORT = auto()
    BACK_OFF = auto()
    ESCAPE = auto()
    ARM = auto()
    FETCH_GRENADE = auto()
    BOMBARD = auto()
    # A bot's own desires.
    STORM = auto()
    SUPPRESS = auto()
    CLOSE_IN = auto()
    LOOT = auto()
    TAKE_COVER = auto()
    RECOVER = auto()
    JOIN_FIGHT = auto()
    TRADE = auto()
    STEP_OUT = auto()
    AMBUSH = auto()
    MAKE_WAY = auto()
    # Favours for a human team-mate.
    FOLLOW = auto()
    HAND_OVER = auto()
    # Commands from a team brain or the environment.
    STAY = auto()
    GO = auto()
    GO_TO_BOMB = auto()
    FIND_BOMB = auto()
    GO_TO_ENEMY = auto()

    @property
    def at_post(self) -> bool:
        """Whether the bot is meant to stand somewhere and let the enemy come."""
        return self in _AT_POST


_AT_POST = (Activity.GUARD, Activity.GUARD_BOMB, Activity.HOLD, Activity.COVER)


@dataclass(slots=True)
class Intention:
    activity: Activity
    priority: Priority
    node: int | None = None  # where to go; None is to stay
    pace: Pace | None = None  # None leaves it to the bot's own caution
    look: Vec | None = None  # None leaves it to the bot's own attention
    use: Use | None = None
    toss: Throw | None = None  # a grenade to throw from where it stands
    drop: Item = Item.NONE  # a gun to throw down on arrival
    end: Vec | None = None  # an exact place to go on to from the node
    escort: bool = False  # hostages follow
    detours: Array | None = field(default=None, compare=False)  # added cost by spot, to shape the route
    entering: bool = False  # It is going into a held place with its group.
    place: str = ""  # the name of where it goes, if a command gave one

    @property
    def label(self) -> str:
        """For people to read, such as "take cover" or "go to A". No decision rests on it."""
        return self.activity.name.lower().replace("_", " ") + (f" to {self.place}" if self.place else "")


IDLE = Intention(Activity.WAIT, Priority.IDLE)
