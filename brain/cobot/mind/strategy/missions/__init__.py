"""The team's plan for each kind of map and side."""

from cobot.mind.strategy.missions.attack import Attack
from cobot.mind.strategy.missions.bomb import BombAttack, BombDefence
from cobot.mind.strategy.missions.defence import Defence
from cobot.mind.strategy.missions.escort import Escort
from cobot.mind.strategy.missions.hostages import HostageDefence, Rescue
from cobot.mind.strategy.missions.hunt import Hunt
from cobot.mind.strategy.missions.plan import Plan, TeamRelations
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Team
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


def plan_for(context: TeamContext, relations: TeamRelations) -> Plan:
    if known := _PLANS.get((context.atlas.mission, context.team)):
        kind, goal = known
        if objectives := context.objectives(goal):
            return kind(context, relations, objectives)
    return Hunt(context, relations)
