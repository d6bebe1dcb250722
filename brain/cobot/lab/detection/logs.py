"""Reads from a recording all that a match's negotiations rest on: who met what, who saw whom, who fell."""

from dataclasses import dataclass, field
from typing import NamedTuple

from cobot.mind.perception.beliefs import Beliefs
from cobot.mind.squads.encounters import Encounter, Encounters, bot_names
from cobot.mind.squads.role_orders import WIRE_ROLES
from cobot.wire.messages import Orders, Phase, Team, TeamView, Tick
from cobot.wire.recording import Recording
from cobot.world.atlas import Atlas
from cobot.world.navigation.navigator import Navigator
from cobot.world.rules import SIDES


@dataclass(eq=False)
class Meeting:
    """An encounter begins. Places in the squad follow `bots`."""

    team: Team
    bots: list[str]
    roster: list[str]
    encounter: Encounter
    ordered: dict[int, int] = field(default_factory=dict)
    """The role in each order that had one, on that tick."""
    onlookers: set[tuple[int, int]] = field(default_factory=set)


class Parting(NamedTuple):
    meeting: Meeting


class Pause(NamedTuple):
    """A round is over, and the team learns from it."""

    team: Team


Entry = Meeting | Parting | Pause
Log = list[Entry]


class _Scribe:
    """Follows one team."""

    def __init__(self, team: Team, atlas: Atlas, navigator: Navigator, log: Log) -> None:
        self._beliefs, self._encounters = Beliefs(team, navigator), Encounters()
        self._atlas, self._log = atlas, log
        self._open: dict[Encounter, Meeting] = {}
        self._parted = False

    def follow(self, tick: Tick, view: TeamView) -> list[Meeting]:
        """Returns the meetings that this tick began."""
        beliefs, begun = self._beliefs, []
        beliefs.revise(tick, view)
        for encounter in self._encounters.follow(beliefs):
            self._log.append(Parting(self._open.pop(encounter)))
            self._parted = True
        if self._parted and (beliefs.new_round or beliefs.game.phase != Phase.LIVE):
            self._log.append(Pause(beliefs.team))
            self._parted = False
        for encounter in self._encounters.begin(beliefs):
            bots = [beliefs.players[slot].identity for slot in encounter.slots]
            self._open[encounter] = Meeting(beliefs.team, bots, bot_names(beliefs), encounter)
            begun.append(self._open[encounter])
        for encounter, meeting in self._open.items():
            meeting.onlookers |= encounter.onlookers(beliefs, self._atlas)
        self._log += begun
        return begun


def read_log(recording: Recording) -> Log:
    atlas = Atlas.from_bytes(recording.header.atlas)
    navigator = Navigator(atlas)
    log: Log = []
    scribes = {team: _Scribe(team, atlas, navigator, log) for team in SIDES}
    begun: list[Meeting] = []
    for message in recording.messages():
        if isinstance(message, Tick):
            views = [view for view in message.views if view.team in scribes]
            begun = [meeting for view in views for meeting in scribes[view.team].follow(message, view)]
        elif begun and isinstance(message, Orders):
            roles = {o.slot: WIRE_ROLES.index(o.role) for o in message.orders if o.role in WIRE_ROLES}
            for meeting in begun:
                seats = enumerate(meeting.encounter.slots)
                meeting.ordered = {seat: roles[slot] for seat, slot in seats if slot in roles}
    return log
