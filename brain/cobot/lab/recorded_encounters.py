"""Finds a recording's encounters again, to train the role tables or the detector on.

They come from its percepts, and their roles from its orders, so a recording by any release will do.
"""

from typing import NamedTuple

from cobot.mind.perception.beliefs import Beliefs
from cobot.mind.squads.encounters import Encounter, Encounters, between_rounds
from cobot.wire.messages import Orders, Team, Tick
from cobot.wire.recording import Recording
from cobot.world.atlas import Atlas
from cobot.world.navigation.navigator import Navigator
from cobot.world.rules import SIDES


class Began(NamedTuple):
    team: Team
    encounter: Encounter


class Ended(NamedTuple):
    team: Team
    encounter: Encounter


class RoundOver(NamedTuple):
    """The team now learns from the round's encounters."""

    team: Team


Entry = Began | Ended | RoundOver
EncounterLog = list[Entry]


def read_encounters(recording: Recording) -> EncounterLog:
    """In the order of play. Each encounter is as it was at its end."""
    atlas = Atlas.from_bytes(recording.header.atlas)
    navigator = Navigator(atlas)
    teams = {team: (Beliefs(team, navigator), Encounters()) for team in SIDES}
    log: EncounterLog = []
    yet_to_learn: set[Team] = set()
    for message in recording.messages():
        if isinstance(message, Orders):
            for _, encounters in teams.values():
                encounters.note_orders(message.orders)
        elif isinstance(message, Tick):
            for view in (view for view in message.views if view.team in teams):
                team, (beliefs, encounters) = view.team, teams[view.team]
                beliefs.revise(message, view)
                for encounter in encounters.follow(beliefs):
                    log.append(Ended(team, encounter))
                    yet_to_learn.add(team)
                if team in yet_to_learn and between_rounds(beliefs):
                    log.append(RoundOver(team))
                    yet_to_learn.remove(team)
                log += (Began(team, encounter) for encounter in encounters.begin(beliefs))
                for encounter in encounters.open:
                    encounter.note_sightlines(beliefs, atlas)
    return log
