"""The team's plan for each kind of map, side and mode."""

from typing import NamedTuple

from cobot.mind.strategy.missions.attack import Attack
from cobot.mind.strategy.missions.bomb import BombAttack, BombDefence
from cobot.mind.strategy.missions.deathmatch import Deathmatch
from cobot.mind.strategy.missions.defence import Defence
from cobot.mind.strategy.missions.escort import Escort
from cobot.mind.strategy.missions.hostages import HostageDefence, Rescue
from cobot.mind.strategy.missions.hunt import Hunt
from cobot.mind.strategy.missions.plan import Plan, TeamRelations
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Game, Team
from cobot.world.atlas import Goal, Mission

_PLANS: dict[tuple[Mission, Team], tuple[type[Attack | Defence], Goal]] = {
    (Mission.BOMB, Team.T): (BombAttack, Goal.BOMB_SITE),
    (Mission.BOMB, Team.CT): (BombDefence, Goal.BOMB_SITE),
    (Mission.HOSTAGE, Team.CT): (Rescue, Goal.HOSTAGE),
    (Mission.HOSTAGE, Team.T): (HostageDefence, Goal.HOSTAGE),
    (Mission.VIP, Team.CT): (Escort, Goal.VIP_EXIT),
    (Mission.VIP, Team.T): (Defence, Goal.VIP_EXIT),
    (Mission.ESCAPE, Team.T): (Escort, Goal.ESCAPE),
    (Mission.ESCAPE, Team.CT): (Defence, Goal.ESCAPE),
}


class Mode(NamedTuple):
    """What a plan takes for granted of the server's rules. When that changes, the team needs a new plan."""

    respawning: bool
    free_for_all: bool
    no_objectives: bool

    @property
    def deathmatch(self) -> bool:
        return self.respawning or self.free_for_all


def mode_of(game: Game) -> Mode:
    return Mode(game.respawning, game.free_for_all, game.no_objectives)


def plan_for(context: TeamContext, relations: TeamRelations) -> Plan:
    mode = mode_of(context.beliefs.game)
    mission = None if mode.no_objectives else _mission_plan(context, relations)
    if mode.deathmatch:
        return Deathmatch(context, relations, mission)
    return mission or Hunt(context, relations)


def _mission_plan(context: TeamContext, relations: TeamRelations) -> Plan | None:
    if known := _PLANS.get((context.atlas.mission, context.team)):
        kind, goal = known
        if objectives := context.objectives(goal):
            return kind(context, relations, objectives)
    return None
