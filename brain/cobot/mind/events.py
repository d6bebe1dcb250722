"""The journal: typed events in which a team's mind reports what it decided.

The radar, export, metrics, commentary and experiments read them, and no decision depends on them. Every event
but `BotFault` holds only plain values, so msgspec can encode it. An event's tag is its name in the debug log.

Recordings hold each `TalkEvent` by its tag and field names. So keep those, and give a new field a default.
"""

from collections.abc import Callable
from enum import Enum
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from cobot.social.diagrams.cells import Outcome, Reach
from cobot.social.diagrams.plays.facts import Moment, PlayCase
from cobot.wire.messages import Item, Move, Role, Team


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


class EntryBegan(_Event, frozen=True, tag="entry"):
    """A group that has gathered outside a held place sets off into it."""

    slots: list[int]  # by rank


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


CONTACT = "contact"
"""The moment, and the play, of a negotiation over the thesis's menu."""
BUY = "buy"
"""The moment of a negotiation over a gun. An option's `play` names the gun, and its `first` gets it."""


class Option(Struct, frozen=True, array_like=True):
    """One entry of a negotiation's menu."""

    play: str
    first: int | None  # the seat of the bot who goes first; None in the thesis's menu, which has no order
    roles: list[Role]  # by seat


class DebateRecord(Struct, frozen=True):
    """The lists that a squad exchanged, and how its members judged them.

    A list gives a value to each option of the menu. Options are given by number and bots by name. Rows and
    columns are by seat.
    """

    lists: list[list[float]]  # each bot's sincere list
    selfish: dict[str, list[float]]  # each trickster's list by its own good first
    told: list[list[float]]  # the list that each bot sent; a liar's boldest, if it sent several
    favourites: list[int]  # what each bot really wants most
    proposed: list[int]  # the favourite of the list that each bot sent
    votes: list[list[bool]]  # [judge][subject]: whether the judge accepted the subject's list
    honest_choice: int  # what sincere lists would have given
    wanted: dict[str, int]  # what each trickster hoped for
    lied: list[str]
    probing: list[str]  # tricksters who are still testing how big a lie their mates accept
    caught: dict[str, list[str]]  # each bot that was disbelieved, rightly or not, and by whom
    excluded: list[str]  # voted out
    trust: list[list[float]]  # [judge][subject], after the vote
    suspicion: list[list[float]] | None = None  # [judge][subject], if the team has a detector
    claims: dict[str, str] = {}  # what bots said of themselves, such as "I'm low"
    false_claims: list[str] = []  # the liars whose claim was false


class Negotiation(_Event, frozen=True, tag="negotiation"):
    """Two or more bots have chosen an option from a menu. A bot's *seat* is its index in `bots`."""

    number: int  # that of its `PlayCalled` or, with the thesis's menu, of its encounter
    round: int
    moment: str  # a `Moment`, CONTACT or BUY
    place: str
    bots: list[str]
    personalities: list[str]
    options: list[Option]
    chosen: int
    explored: bool = False  # the option was drawn at random, to learn from
    debate: DebateRecord | None = None  # None if no lists were exchanged, as with `roles=fixed`

    @property
    def roles(self) -> list[Role]:
        """As agreed, by seat."""
        return self.options[self.chosen].roles

    @property
    def lied(self) -> list[str]:
        return self.debate.lied if self.debate else []

    @property
    def caught_lying(self) -> list[str]:
        return [name for name in self.debate.lied if name in self.debate.caught] if self.debate else []

    @property
    def gained_by_lying(self) -> list[str]:
        """The liars who were listened to, and got something that they prefer to the honest choice."""
        if not (debate := self.debate) or self.explored:
            return []
        return [
            name
            for name in debate.lied
            if name not in debate.excluded
            and debate.selfish[name][self.chosen] > debate.selfish[name][debate.honest_choice]
        ]

    @property
    def excluded(self) -> list[str]:
        return self.debate.excluded if self.debate else []


class NegotiationEnded(_Event, frozen=True, tag="negotiation_outcome"):
    """The play or the encounter that a squad negotiated is over."""

    number: int
    died: list[str]
    killers: list[str]


class EncounterBegan(_Event, frozen=True, tag="encounter"):
    """One or more bots have met the enemy. Lists are in the order of `bots`."""

    encounter: int  # counts up within one team's mind
    round: int
    place: str
    bots: list[str]
    weapons: list[Reach]
    far: bool
    enemies: int
    ordered: list[Role]  # `NONE` for a bot that has no role, or something more urgent to do
    agreed: list[Role]
    negotiations: list[int | None]  # the number of the one that gave each bot its role, if any did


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

    negotiation: int
    bot: str
    played: Role
    witnesses: list[str]


class ClaimExposed(_Event, frozen=True, tag="exposed"):
    """Mates have seen that what a bot said of himself in a negotiation was false."""

    negotiation: int
    bot: str
    claim: str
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


class WayBlocked(_Event, frozen=True, tag="blocked"):
    """A bot could not take a link of the atlas, and its team now avoids it."""

    slot: int
    place: str
    start: list[int]  # x, y and z
    end: list[int]
    move: Move


class BotFault(_Event, frozen=True, tag="fault"):
    """One bot's thinking raised an exception. Its mates play on."""

    slot: int
    error: Exception


TalkEvent = (
    Negotiation
    | NegotiationEnded
    | EncounterBegan
    | EncounterEnded
    | RoleClaimed
    | HumanConduct
    | FalseAction
    | ClaimExposed
)
PlayEvent = (
    TalkEvent
    | PlanAnnounced
    | PlayCalled
    | EntryBegan
    | PlayEnded
    | RoundDecided
    | SpendingChosen
    | GunGiven
    | GrenadeThrown
    | IntentionChanged
    | WayBlocked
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
        case Option():
            return _readable(asdict(value))
        case list():
            return [_readable(item) for item in value]
        case dict():
            return {key: _readable(item) for key, item in value.items()}
    return value
