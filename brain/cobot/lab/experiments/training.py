"""Learns role tables from recordings.

Encounters are found again from each recording's percepts, and the roles are read from its orders, so a
recording by any release that speaks this protocol will do.
"""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from cobot.mind.perception.beliefs import Beliefs
from cobot.mind.squads.encounters import Encounter, Encounters
from cobot.mind.squads.role_orders import WIRE_ROLES
from cobot.social.diagrams.cells import distribution_of
from cobot.social.diagrams.models import compile_tables
from cobot.social.diagrams.tables import Cases, Tables
from cobot.social.diagrams.tendency import generalise
from cobot.social.negotiation.negotiator import Case, pool_case
from cobot.support.errors import CobotError
from cobot.wire.messages import Orders, Role, Tick
from cobot.wire.recording import Recording
from cobot.world.atlas import Atlas
from cobot.world.navigation.navigator import Navigator
from cobot.world.rules import SIDES


def cases_in(recording: Recording) -> Iterator[Case]:
    navigator = Navigator(Atlas.from_bytes(recording.header.atlas))
    teams = {team: (Beliefs(team, navigator), Encounters()) for team in SIDES}
    roles: dict[int, Role] = {}
    begun: list[Encounter] = []
    played: dict[Encounter, int] = {}
    for message in recording.messages():
        if isinstance(message, Tick):
            for view in message.views:
                beliefs, encounters = teams[view.team]
                beliefs.revise(message, view)
                for encounter in encounters.follow(beliefs):
                    if encounter in played:
                        yield encounter.case(played.pop(encounter))
                begun += encounters.begin(beliefs)
        elif isinstance(message, Orders):
            roles |= {order.slot: order.role for order in message.orders}
            for encounter in begun:
                given = [roles.get(slot, Role.NONE) for slot in encounter.slots]
                if Role.NONE not in given:
                    played[encounter] = distribution_of([role == WIRE_ROLES[1] for role in given])
            begun.clear()


def train_roles(files: Sequence[Path], progress: Callable[[], None] = lambda: None) -> tuple[Tables, int]:
    """The compiled tables, and how many encounters they rest on. `progress` is called after each file."""
    pool, blank, encounters = Cases(), Tables.blank(), 0
    for file in files:
        for case in cases_in(Recording(file)):
            pool_case(pool, blank, case)
            encounters += 1
        progress()
    if not encounters:
        raise CobotError("these recordings hold no encounter in which the bots had roles")
    return compile_tables(generalise(pool.counts)), encounters
