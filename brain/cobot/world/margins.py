"""Gives nodes a margin from walls and edges.

Maps are built on a grid too, so many of ours lie exactly where a player's box grazes a wall or hangs
on a ledge by its last unit. No bot steers that finely.
"""

import math

from cobot.world.atlas import AFLOAT, BRINK, LOW, ON_LADDER, ROOMY, STAGED
from cobot.world.compiled import Point, inner
from cobot.world.space import DUCKING, HARM, PORTAL, STANDING, WALL, Space
from cobot.world.strides import ARRIVED, CROUCH, EDGE, WALK, above, is_clear, stride
from cobot.world.survey import HEADINGS, plain_links
from cobot.world.web import (
    EARLIER_LINK,
    FLAGS,
    LAST_LINK,
    MEETS,
    MOVE,
    NODE_COUNT,
    SOLIDS,
    TARGET,
    Web,
    link_between,
    meets,
    point_of,
)

ELBOW_ROOM = 14.0  # units from a roomy node to a wall
FOOT_ROOM = 30.0  # and to an edge, which a player's box overhangs by 16 before he falls
BAD_FALL = 60.0  # more than can be jumped back up
LONGEST_NUDGE = 12.0


@inner
def add_margins(space: Space, web: Web) -> None:
    """Marks nodes as ROOMY or on a BRINK, and moves those that are not roomy towards the open."""
    for node in range(web.counts[NODE_COUNT]):
        flags, at = web.nodes[node, FLAGS], point_of(web, node)
        if flags & (AFLOAT | ON_LADDER | STAGED):
            continue
        hull, roomy, east, north = DUCKING if flags & LOW else STANDING, not flags & LOW, 0.0, 0.0
        for heading in range(0 if plain_links(web, node) == 8 else 8):
            dx, dy = HEADINGS[heading]
            short, brink = _shortfall(space, hull, at, dx, dy)
            roomy = roomy and short == 0
            web.nodes[node, FLAGS] |= BRINK * brink
            weight = 0.6 if heading < 4 else 0.2
            east, north = east - dx * short * weight, north - dy * short * weight
        if roomy:
            web.nodes[node, FLAGS] |= ROOMY
        elif math.hypot(east, north) > 1:
            scale = min(LONGEST_NUDGE / math.hypot(east, north), 1.0)
            if not _nudge(space, web, node, hull, east * scale, north * scale):
                _nudge(space, web, node, hull, east * scale / 3, north * scale / 3)


@inner
def _shortfall(space: Space, hull: int, at: Point, dx: float, dy: float) -> tuple[float, bool]:
    """By how much there is too little room in one direction, and whether a fall or a hazard lies there."""
    for reach in (4.0, 9.0, ELBOW_ROOM, 22.0, FOOT_ROOM):
        end, there = stride(space, SOLIDS, hull, at, at[0] + dx * reach, at[1] + dy * reach)
        if meets(space, HARM | PORTAL, hull, at, there)[0] >= 0:
            return FOOT_ROOM + 1 - reach, True
        if end == EDGE:
            return (FOOT_ROOM + 1 - reach) * 0.6, is_clear(space, WALL, hull, there, above(there, -BAD_FALL))
        if end != ARRIVED:
            return max(ELBOW_ROOM - math.hypot(there[0] - at[0], there[1] - at[1]), 0.0), False
    return 0.0, False


@inner
def _nudge(space: Space, web: Web, node: int, hull: int, east: float, north: float) -> bool:
    """Moves a node unless that would spoil one of its walks."""
    at = point_of(web, node)
    end, moved = stride(space, SOLIDS, hull, at, at[0] + east, at[1] + north)
    if end != ARRIVED or abs(moved[2] - at[2]) > 12:
        return False
    link = web.nodes[node, LAST_LINK]
    while link >= 0:
        move, other = web.links[link, MOVE], web.links[link, TARGET]
        both_ways = link_between(web, other, node) >= 0 and not web.nodes[other, FLAGS] & (ON_LADDER | STAGED)
        if move <= CROUCH and both_ways:
            there, mask = point_of(web, other), WALL if web.links[link, MEETS] else SOLIDS
            low, high = (moved, there) if moved[2] <= there[2] else (there, moved)
            if (
                stride(space, mask, STANDING if move == WALK else DUCKING, low, high[0], high[1])[0]
                != ARRIVED
            ):
                return False
        link = web.links[link, EARLIER_LINK]
    web.pos[node, 0], web.pos[node, 1], web.pos[node, 2] = moved
    return True
