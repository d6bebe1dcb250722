"""Giving a lost round up, so as to have a gun in the next."""

import numpy as np

from cobot.mind.intention import Activity, Intention, Priority
from cobot.mind.team_context import TeamContext

HOPELESS = 3  # more enemies than team-mates
HIDING_RANGE = 2000.0  # how far a bot goes to hide


def worth_saving(context: TeamContext) -> bool:
    """Whether the numbers are hopeless, and most bots have a gun that they could not buy again."""
    beliefs = context.beliefs
    needy = sum(context.needs_its_gun(bot) for bot in beliefs.bots.values())
    return len(beliefs.enemies) >= len(beliefs.spot) + HOPELESS and 2 * needy > len(beliefs.bots)


def hide(context: TeamContext, slot: int) -> Intention:
    """In cover, out of sight of where the enemy is likely to be, and away from him."""
    atlas, mass = context.atlas, context.threat.mass
    ways = context.navigator.distances_from(context.beliefs.spot[slot])
    near = np.flatnonzero(ways < HIDING_RANGE)
    away = context.navigator.distances_from(int(mass.argmax()))[near].clip(0, 2 * HIDING_RANGE)
    scores = atlas.cover[near] - 3 * (atlas.sees[near] @ mass) + (away - ways[near] / 2) / HIDING_RANGE
    return Intention(Activity.SAVE, Priority.SAFETY, context.node(int(near[scores.argmax()])))
