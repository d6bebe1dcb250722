"""Where each of several guards stands at one post: side by side, across the way that the enemy will come.

An enemy who rounds a corner stops for the first guard that he sees, so guards who stand apart fight alone.
"""

import numpy as np

from cobot.mind.tactics import post_loops
from cobot.mind.team_context import TeamContext
from cobot.world.atlas import IN_WATER, LOW, NEAR_EDGE, ON_LADDER, SCRIPTED
from cobot.world.compiled import Array

PLACES = 17  # one more than a side has players, so that there is always a place to shift to
WIDEST = 260.0  # from the post
APART = 60.0  # between two guards, so that a burst at one seldom hits the other
SHOULDERS = 45.0  # to the side, within which one is in the other's line of fire
DEPTH = 0.6  # the cost of standing a unit before or behind the post, beside a unit to its side
OTHER_VIEW = 200.0  # the cost of seeing none of what the post sees
UNFIT = LOW | ON_LADDER | IN_WATER | SCRIPTED | NEAR_EDGE


def firing_line(context: TeamContext, post: int, facing: float, ways: Array, flow: Array) -> list[int]:
    """Nodes, best first. `facing` is in radians, and `flow` is how much the enemy uses each of the `ways`."""
    atlas = context.atlas
    close = context.navigator.distances_from(post) < WIDEST
    nodes = np.flatnonzero(close[atlas.node_spot])
    nodes = nodes[(atlas.node_flags[nodes] & UNFIT == 0) | (nodes == context.node(post))]
    views = np.zeros(len(close))
    views[close] = post_loops.shared_view(np.flatnonzero(close), post, ways, flow, atlas.sees)
    east, north, up = (atlas.node_pos[nodes] - atlas.spot_pos[post]).T
    turned = (east + 1j * north) * np.exp(-1j * facing)  # The real part is ahead, and the other to the left.
    costs = (
        abs(turned.imag)
        + DEPTH * abs(turned.real)
        + abs(up)
        + OTHER_VIEW * (1 - views[atlas.node_spot[nodes]])
    )
    line = []
    for _ in range(min(PLACES, len(nodes))):
        best = costs.argmin()
        line.append(int(nodes[best]))
        offsets = turned - turned[best]
        costs += 300.0 * (abs(offsets) < APART) + 130.0 * (abs(offsets.imag) < SHOULDERS)
        costs[best] = np.inf
    return line
