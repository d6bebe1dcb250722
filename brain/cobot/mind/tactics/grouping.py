"""Who stays close to whom on the move. A bot who meets an enemy alone has an even fight, and three do not."""

from math import dist
from typing import NamedTuple

from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Role, State

NEAR = 600.0  # A mate farther off is not waited for here: that is for the plan.
SAME_GOAL = 500.0  # between the ends of two routes
DANGER = (1800.0, 0.1)  # A group closes up with so many enemies expected within such a range.
DANGER_IN_A_HURRY = (800.0, 0.5)
HELD_UP = 1.0  # seconds without progress, after which a mate is not waited for


class Group(NamedTuple):
    """As the order's fields of the same names."""

    group: int
    leader: int


ALONE = Group(0, 0)


def group_of(context: TeamContext, slot: int, hurry: bool) -> Group:
    """The mates nearby who are going where this bot is. Far from the enemy, each goes at its own pace."""
    bots, routes, pos = context.beliefs.bots, context.routes, context.beliefs.bots[slot].pos
    radius, enemies = DANGER_IN_A_HURRY if hurry else DANGER
    if len(bots) < 2 or not len(routes.get(slot, ())) or context.threat.near(pos, radius) < enemies:
        return ALONE
    to_goal = context.navigator.distances_to(routes[slot][-1])
    mates = [
        other
        for other, mate in bots.items()
        if other != slot
        and mate.state & State.TRAVELLING
        and mate.stalled < HELD_UP
        and dist(mate.pos, pos) < NEAR
        and len(routes.get(other, ()))
        and to_goal[routes[other][-1]] < SAME_GOAL
    ]
    leader = next((other for other in mates if context.roles.get(other) == Role.STORM), 0)
    return Group(sum(1 << other - 1 for other in mates), leader)
