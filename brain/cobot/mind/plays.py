"""The plays that a squad can call. A play is data: the plan fits it to the map, and no play names a place.

A squad calls one at each *moment* of the round. The call also puts its bots in an order, and each takes the
role that the play has for its rank in that order.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar, Generic, NamedTuple, Protocol, TypeVar

from cobot.social.diagrams.plays.facts import Moment
from cobot.wire.messages import Item, Role

STORM, TRADE, SUPPRESS = Role.STORM, Role.TRADE, Role.SUPPRESS
FLANK, ANCHOR, PEEK = Role.FLANK, Role.ANCHOR, Role.PEEK


@dataclass(frozen=True)
class Play:
    moment: ClassVar[Moment]
    name: str
    roles: tuple[Role, ...]  # by rank, for a full squad
    least: int = 1  # bots that it takes
    flankers: int = 0  # The last so many ranks flank, however small the squad.
    rearguard: bool = False  # They do so by hiding on their own side, out of the others' fights.
    ordered: bool = True  # The squad chooses who goes first; otherwise the nearest does.

    def roles_for(self, size: int) -> list[Role]:
        flankers = min(self.flankers, size // 2)
        return [*self.roles[: size - flankers], *[FLANK] * flankers]


class Flank(Enum):
    """Where an opening's flankers go, and when."""

    SECOND_LANE = auto()  # to the same objective by another way, arriving with the others
    FAKE = auto()  # to another objective, loudly, before the others move
    LURK = auto()  # towards another objective, quietly, to come in behind the defenders who leave it


@dataclass(frozen=True)
class Opening(Play):
    """How attackers set out."""

    moment = Moment.OPENING
    flank: Flank | None = None
    run: bool = False  # all the way, whoever may hear
    wait_seconds: float = 0.0  # in ambush outside the objective, unless they get two players ahead sooner


@dataclass(frozen=True)
class Entry(Play):
    """How a group goes into a place that the enemy may hold."""

    moment = Moment.ENTRY
    grenades: tuple[Item, ...] = ()  # thrown together, each by another bot
    wait_seconds: float = 0.0  # outside, for the enemy to come out; then they call again
    turn_back: bool = False  # and go for another objective


@dataclass(frozen=True)
class Formation(Play):
    """How defenders take their posts."""

    moment = Moment.POSTS
    spread: bool = True  # over all the objectives; otherwise all at the likeliest
    forward: float = 0.0  # units along the attackers' way, from the objective to the posts
    crossfire: bool = False  # Guards of one objective stand apart, and not side by side.
    reserve: bool = False  # The anchors wait between the objectives, for word of where the attack comes.


@dataclass(frozen=True)
class Rotation(Play):
    """What defenders do on finding attackers at one objective."""

    moment = Moment.ROTATION
    stay: int = 0  # of those elsewhere, so many of the last ranks keep their posts
    fall_back: bool = False  # Those at the objective give it up and meet the others.


@dataclass(frozen=True)
class Retake(Play):
    """How counter-terrorists go for a planted bomb."""

    moment = Moment.RETAKE
    gather: bool = True  # They wait for each other.
    save: bool = False  # They give the round up and keep their guns.


@dataclass(frozen=True)
class Clutch(Play):
    """What the last bots do when the enemy has twice as many players, and no bomb is planted."""

    moment = Moment.OUTNUMBERED
    hide: bool = False  # They give the round up, and keep their guns and their lives.


_FILE = (STORM, TRADE, TRADE, SUPPRESS, SUPPRESS)
_ALL_IN = (STORM, TRADE, TRADE, TRADE, TRADE)
_BEHIND_GRENADES = (STORM, TRADE, TRADE, SUPPRESS, SUPPRESS)
_WAITING = (PEEK, SUPPRESS, SUPPRESS, SUPPRESS, SUPPRESS)
_HOLDING = (ANCHOR,) * 5
_FLASH, _SMOKE, _HE = Item.FLASHBANG, Item.SMOKEGRENADE, Item.HEGRENADE

OPENINGS = (
    Opening("group", _FILE),
    Opening("rush", _ALL_IN, run=True),
    Opening("split", _FILE, least=4, flankers=2, flank=Flank.SECOND_LANE),
    Opening("fake", _FILE, least=4, flankers=2, flank=Flank.FAKE),
    Opening("lurk", _FILE, least=3, flankers=1, flank=Flank.LURK),
    Opening("pick", _WAITING, ordered=False, wait_seconds=20.0),
    Opening("rearguard", _WAITING, least=3, flankers=1, rearguard=True, wait_seconds=20.0),
)
ENTRIES = (
    Entry("flash", _BEHIND_GRENADES, grenades=(_FLASH, _FLASH)),
    Entry("smoke", _BEHIND_GRENADES, least=2, grenades=(_FLASH, _FLASH, _SMOKE)),
    Entry("nade", _BEHIND_GRENADES, grenades=(_FLASH, _HE, _FLASH, _HE, _HE)),
    Entry("swing", _ALL_IN),
    Entry("wait", _WAITING, wait_seconds=6.0),
    Entry("switch", _FILE, turn_back=True),
)
FORMATIONS = (
    Formation("crossfire", _HOLDING, crossfire=True),
    Formation("peek", (PEEK, *_HOLDING[1:]), least=2),
    Formation("stack", _HOLDING, least=2, ordered=False, spread=False),
    Formation("ambush", _HOLDING, ordered=False, spread=False, forward=1100.0),
    Formation("push", _HOLDING, ordered=False, spread=False, forward=2400.0),
    Formation("scout", (PEEK, PEEK, *_HOLDING[2:]), least=4, reserve=True),
    Formation("forward", _HOLDING, least=2, forward=1100.0),
    Formation("far post", _HOLDING, least=3, flankers=1, rearguard=True, spread=False, forward=1100.0),
)
ROTATIONS = (
    Rotation("rotate", _ALL_IN),
    Rotation("reinforce", (STORM, TRADE, TRADE, TRADE, ANCHOR), least=3, stay=1),
    Rotation("hold", _HOLDING, stay=5),
    Rotation("fall back", _FILE, least=2, fall_back=True),
)
RETAKES = (
    Retake("retake", _FILE),
    Retake("race", _ALL_IN, gather=False),
    Retake("save", _HOLDING, save=True),
)
CLUTCHES = (
    Clutch("clutch", (TRADE,) * 5, ordered=False),
    Clutch("hide", _HOLDING, ordered=False, hide=True),
)
PLAYS: tuple[Play, ...] = (*OPENINGS, *ENTRIES, *FORMATIONS, *ROTATIONS, *RETAKES, *CLUTCHES)

AnyPlay = TypeVar("AnyPlay", bound=Play)


class Call(NamedTuple, Generic[AnyPlay]):
    play: AnyPlay
    order: list[int]  # slots by rank
    roles: dict[int, Role]  # by slot


class PlayCaller(Protocol):
    def call(self, plays: Sequence[AnyPlay], slots: list[int], spot: int, wide: bool) -> Call[AnyPlay]:
        """Has a squad of at most five choose one of the plays that fit, for the place round `spot`.

        `wide` is as in the diagram's `Facts`.
        """
