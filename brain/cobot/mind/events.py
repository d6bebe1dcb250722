"""The journal: typed events in which a team's mind reports what it decided.

The radar, export, metrics, commentary and experiments read them, and no decision depends on them. Every event
but `BotFault` holds only plain values, so msgspec can encode it. An event's tag is its name in the debug log.
"""

from collections.abc import Callable
from enum import Enum
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from cobot.social.diagrams.cells import Outcome, Reach
from cobot.social.diagrams.plays.facts import Moment, PlayCase
from cobot.wire.messages import Item, Role, Team


class _Event(Struct, frozen=True, tag_field="event"):
    pass


class PlanAnnounced(_Event, frozen=True, tag="plan"):
    text: str


class PlayCalled(_Event, frozen=True, tag="play"):
    number: int  # counts up within one team's mind
    moment: Moment
    play: str
    slots: list[int]  # by rank
    roles: list[Role]
    place: str


class PlayEnded(_Event, frozen=True, tag="play_outcome"):
    number: int
    case: PlayCase


class RoundDecided(_Event, frozen=True, tag="round"):
    won: bool


class SpendingChosen(_Event, frozen=True, tag="spending"):
    kind: str  # "save", "force" or "full"


class GunGiven(_Event, frozen=True, tag="gift"):
    slot: int
    to: int  # the receiver's slot
    gun: Item


class GrenadeThrown(_Event, frozen=True, tag="throw"):
    slot: int
    grenade: Item
    place: str  # where it is aimed


class IntentionChanged(_Event, frozen=True, tag="intention"):
    slot: int
    name: str  # the new intention's label, such as "take cover"
    place: str  # where the bot stands


class DebateRecord(Struct, frozen=True):
    """The lists that a squad exchanged, and how its members judged them.

    A list gives a value to each way of sharing out the roles. Rows, columns and roles are in the order of the
    negotiation's `bots`, and bots are given by name.
    """

    proposed: dict[str, list[Role]]  # the favourite of the list that each bot sent
    lists: list[list[float]]  # each bot's sincere list
    told: list[list[float]]  # the list that each bot sent; a liar's boldest, if it sent several
    votes: list[list[bool]]  # [judge][subject]: whether the judge accepted the subject's list
    honest_choice: list[Role]  # what sincere lists would have given
    wanted: dict[str, list[Role]]  # what each trickster hoped for
    lied: list[str]
    probing: list[str]  # tricksters who are still testing how big a lie their mates accept
    caught: list[str]  # rejected by at least one judge, rightly or not
    excluded: list[str]  # voted out
    trust: list[list[float]]  # [judge][subject], after the vote
    suspicion: list[list[float]] | None = None  # [judge][subject], if the team has a detector


class Negotiation(_Event, frozen=True, tag="negotiation"):
    """A squad has met the enemy and chosen its roles. `weapons` and `roles` are in the order of `bots`."""

    encounter: int  # counts up within one team's mind
    place: str
    bots: list[str]
    weapons: list[Reach]
    far: bool
    enemies: int
    roles: list[Role]  # as agreed
    explored: bool  # the roles were drawn at random, to learn from
    debate: DebateRecord | None = None  # None if no lists were exchanged, as when a bot is alone

    @property
    def lied(self) -> list[str]:
        return self.debate.lied if self.debate else []

    @property
    def caught_lying(self) -> list[str]:
        return [name for name in self.debate.lied if name in self.debate.caught] if self.debate else []

    @property
    def excluded(self) -> list[str]:
        return self.debate.excluded if self.debate else []


class RoleClaimed(_Event, frozen=True, tag="claim"):
    """A human has said which role he will take."""

    encounter: int
    slot: int
    role: Role
    heeded: bool  # the bots trusted him enough to change their own roles


class HumanConduct(_Event, frozen=True, tag="conduct"):
    """Whether a human played the role that he accepted."""

    encounter: int
    slot: int
    role: Role
    kept: bool


class FalseAction(_Event, frozen=True, tag="false_action"):
    """A bot accepted one role and played another."""

    encounter: int
    bot: str
    played: Role
    witnesses: list[str]


class EncounterEnded(_Event, frozen=True, tag="outcome"):
    """`played` and `own` are in the order of `bots`. A bot too hurried to take a role played `NONE`."""

    encounter: int
    bots: list[str]
    played: list[Role]
    group: Outcome | None  # None if nobody on either side died
    own: list[Outcome]
    kills: int
    losses: int
    seconds: float


class BotFault(_Event, frozen=True, tag="fault"):
    """One bot's thinking raised an exception. Its mates play on."""

    slot: int
    error: Exception


PlayEvent = (
    PlanAnnounced
    | PlayCalled
    | PlayEnded
    | RoundDecided
    | SpendingChosen
    | GunGiven
    | GrenadeThrown
    | IntentionChanged
    | Negotiation
    | RoleClaimed
    | HumanConduct
    | FalseAction
    | EncounterEnded
)
JournalEvent = PlayEvent | BotFault


class Note(Struct, frozen=True):
    """One entry of the journal."""

    time: float
    team: Team
    event: JournalEvent


Journal = Callable[[Note], None]


def tag_of(event: JournalEvent) -> str:
    return str(event.__struct_config__.tag)


def readable_fields(event: JournalEvent) -> dict[str, Any]:
    """An event as the log and the radar show it: one flat dict, with each enum as its lower-case name."""
    fields = asdict(event)
    if debate := fields.pop("debate", None):
        fields |= {name: value for name, value in asdict(debate).items() if value is not None}
    return {name: _readable(value) for name, value in fields.items()}


def _readable(value: object) -> object:
    match value:
        case Enum():
            return value.name.lower()
        case list():
            return [_readable(item) for item in value]
        case dict():
            return {key: _readable(item) for key, item in value.items()}
    return value
