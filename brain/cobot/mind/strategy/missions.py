"""The team's plan for each kind of map and side."""

from cobot.mind.strategy.attack import Attack
from cobot.mind.strategy.bomb import BombAttack, BombDefence
from cobot.mind.strategy.defence import Defence
from cobot.mind.strategy.escort import Escort
from cobot.mind.strategy.hostages import HostageDefence, Rescue
from cobot.mind.strategy.hunt import Hunt
from cobot.mind.strategy.plan import Comrades, Plan
from cobot.mind.team_context import Situation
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


def plan_for(situation: Situation, comrades: Comrades) -> Plan:
    if known := _PLANS.get((situation.atlas.mission, situation.team)):
        kind, goal = known
        if objectives := situation.objectives(goal):
            return kind(situation, comrades, objectives)
    return Hunt(situation, comrades)
