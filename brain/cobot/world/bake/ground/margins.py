"""Gives nodes a margin from walls and edges.

Maps are built on a grid too, so many of ours lie exactly where a player's box grazes a wall or hangs
on a ledge by its last unit. No bot steers that finely.
"""

import math

from cobot.world.atlas import AFLOAT, BRINK, LOW, ON_LADDER, ROOMY, STAGED
from cobot.world.bake.ground.flood_fill import HEADINGS, plain_links
from cobot.world.bake.ground.graph_builder import (
    DOUBTFUL,
    EARLIER_LINK,
    FLAGS,
    LAST_LINK,
    LINK_COUNT,
    MEETS,
    MOVE,
    NODE_COUNT,
    SOLIDS,
    SOURCE,
    TARGET,
    TIGHT,
    Web,
    link_between,
    meets,
    point_of,
)
from cobot.world.bake.ground.player_moves import (
    ARRIVED,
    CROUCH,
    DROP,
    EDGE,
    JUMP,
    JUMP_HEIGHT,
    NO_WAY,
    STEP,
    WALK,
    above,
    go,
    is_clear,
    stride,
)
from cobot.world.bsp.tracing import DUCKING, HARM, LEAF, PANE, PORTAL, STANDING, WALL, Space, overlaps
from cobot.world.compiled import Point, inner, lean

ELBOW_ROOM = 14.0  # units from a roomy node to a wall
FOOT_ROOM = 30.0  # and to an edge, which a player's box overhangs by 16 before he falls
BAD_FALL = 60.0  # more than can be jumped back up
HOLE_ROOM = 8.0  # to spare in a hole, for a bot to fall through it and not walk over it
HEAD_ROOM = 4.0  # to spare in a crawl; bots jam in the mouth of a lower one
MOST_PANES = 2  # a window of more pieces takes too long to shoot out
LONGEST_NUDGE = 12.0


@lean
def add_margins(space: Space, web: Web) -> None:
    """Marks nodes as ROOMY or on a BRINK, and moves those that are not roomy towards the open.
    Then marks the links that are awkward between where their nodes have ended up."""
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
    for link in range(web.counts[LINK_COUNT]):
        web.links[link, MEETS] |= _awkwardness(space, web, link)


@inner
def _awkwardness(space: Space, web: Web, link: int) -> int:
    start, end = point_of(web, web.links[link, SOURCE]), point_of(web, web.links[link, TARGET])
    move, mask = web.links[link, MOVE], WALL if web.links[link, MEETS] else SOLIDS
    found = LEAF * (meets(space, LEAF, DUCKING, start, end)[0] >= 0)
    if web.links[link, MEETS] & PANE and _panes_between(space, start, end) > MOST_PANES:
        found |= DOUBTFUL
    if move == CROUCH and not is_clear(space, WALL, DUCKING, end, above(end, HEAD_ROOM)):
        found |= DOUBTFUL
    if move not in (JUMP, DROP):
        return found
    if move == JUMP and found & LEAF:  # Who jumps at an open door stays in its sweep, so it never shuts.
        found |= DOUBTFUL
    if meets(space, mask, STANDING, above(start, 2.0), above(end, 2.0))[0] >= 0:
        found |= TIGHT
    if start[2] - end[2] > JUMP_HEIGHT:
        for dx, dy in ((HOLE_ROOM, 0.0), (0.0, HOLE_ROOM)):
            if not (
                _is_shaft(space, mask, start, end, dx, dy) or _is_shaft(space, mask, start, end, -dx, -dy)
            ):
                found |= DOUBTFUL
    if math.hypot(end[0] - start[0], end[1] - start[1]) < 64:
        tried, rest = go(space, mask, start, end[0], end[1])
        if tried == NO_WAY or abs(rest[2] - end[2]) > STEP:
            found |= DOUBTFUL
    return found


@inner
def _panes_between(space: Space, start: Point, end: Point) -> int:
    count = 0
    for brush in range(len(space.brushes)):
        count += bool(space.brushes[brush, 4] & PANE and overlaps(space, brush, DUCKING, start, end))
    return count


@inner
def _is_shaft(space: Space, mask: int, start: Point, end: Point, dx: float, dy: float) -> bool:
    x, y = end[0] + dx, end[1] + dy
    return is_clear(space, mask, DUCKING, (x, y, start[2] + 1), (x, y, end[2] + STEP))


@inner
def _shortfall(space: Space, hull: int, at: Point, dx: float, dy: float) -> tuple[float, bool]:
    """By how much there is too little room in one direction, and whether a fall or a hazard lies there."""
    mask = SOLIDS | LEAF if is_clear(space, LEAF, hull, at, at) else SOLIDS
    for reach in (4.0, 9.0, ELBOW_ROOM, 22.0, FOOT_ROOM):
        end, there = stride(space, mask, hull, at, at[0] + dx * reach, at[1] + dy * reach)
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
