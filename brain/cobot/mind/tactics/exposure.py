"""Where on a bot's way the enemy would first see it, and from where."""

import numpy as np

from cobot.mind.team_context import TeamContext
from cobot.world.compiled import Array, compiled

HOLDING_RANGE = 1400.0  # An enemy farther off is left to the guns.
SEEN = 1.0  # enemies counted, besides the threat map's, at the spot where one was lately seen
FIRST_SHARE = 0.3  # of the enemies who make a place held: so many have its doorway in view


def first_held(context: TeamContext, way: Array, enough: float) -> tuple[int, Array]:
    """The index of the doorway in a way whose spots `enough` enemies have in view, or -1, and those enemies.

    They are given as the number expected at each spot of the map.
    """
    mass = context.threat.mass.copy()
    for contact in context.beliefs.contacts.values():
        mass[contact.spot] += SEEN
    return _first_held(way, context.atlas.sees, context.atlas.spot_pos, mass, enough)


@compiled
def _first_held(way: Array, sees: Array, pos: Array, mass: Array, enough: float) -> tuple[int, Array]:
    holders = np.zeros(len(mass), np.float32)
    doorway, total = -1, 0.0
    for index, spot in enumerate(way):
        for other in range(len(mass)):
            if sees[spot, other] and holders[other] == 0 and mass[other] > 0:
                dx, dy = pos[other, 0] - pos[spot, 0], pos[other, 1] - pos[spot, 1]
                if dx * dx + dy * dy < HOLDING_RANGE**2:
                    holders[other] = mass[other]
                    total += mass[other]
        if doorway < 0 and total >= FIRST_SHARE * enough:
            doorway = index
    return (doorway if total >= enough else -1), holders
