"""Gives nodes a margin from walls and edges.

Maps are built on a grid too, so many of ours lie exactly where a player's box grazes a wall or hangs
on a ledge by its last unit. No bot steers that finely.
"""

import math

from cobot.world.atlas import IN_WATER, LOW, NEAR_EDGE, ON_LADDER, ROOMY, SCRIPTED
from cobot.world.bake.ground.flood_fill import HEADINGS, plain_links
from cobot.world.bake.ground.graph_builder import (
    EARLIER_LINK,
    FLAGS,
    LAST_LINK,
    LINK_COUNT,
    MOVE,
    NODE_COUNT,
    OBSTACLES,
    SOLIDS,
    SOURCE,
    TARGET,
    TIGHT,
    UNRELIABLE,
    GraphBuilder,
    first_touch,
    link_between,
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
    WALK,
    above,
    is_clear,
    try_move,
    walk_towards,
)
from cobot.world.bsp.tracing import (
    BREAKABLE,
    DUCKING,
    HAZARD,
    OPEN_DOOR,
    STANDING,
    TELEPORTER,
    WALL,
    CollisionMap,
    overlaps,
)
from cobot.world.compiled import Point, compiled_helper, compiled_without_allocation
from cobot.world.rules import STEP_HEIGHT

WALL_MARGIN = 14.0  # units from a roomy node to a wall
EDGE_MARGIN = 30.0  # and to an edge, which a player's box overhangs by 16 before he falls
BAD_FALL = 60.0  # more than can be jumped back up
HOLE_MARGIN = 8.0  # to spare in a hole, for a bot to fall through it and not walk over it
CEILING_MARGIN = 4.0  # to spare in a vent; bots get stuck at the mouth of a lower one
MOST_BREAKABLES = 2  # a window of more pieces takes too long to shoot out
LONGEST_NUDGE = 12.0


@compiled_without_allocation
def add_margins(collision: CollisionMap, builder: GraphBuilder) -> None:
    """Marks nodes as ROOMY or NEAR_EDGE, and moves those that are not roomy towards the open.
    Then marks the links that are difficult between the nodes' new positions."""
    for node in range(builder.counts[NODE_COUNT]):
        flags, at = builder.nodes[node, FLAGS], point_of(builder, node)
        if flags & (IN_WATER | ON_LADDER | SCRIPTED):
            continue
        hull, roomy, east, north = DUCKING if flags & LOW else STANDING, not flags & LOW, 0.0, 0.0
        for heading in range(0 if plain_links(builder, node) == 8 else 8):
            dx, dy = HEADINGS[heading]
            short, near_edge = _shortfall(collision, hull, at, dx, dy)
            roomy = roomy and short == 0
            builder.nodes[node, FLAGS] |= NEAR_EDGE * near_edge
            weight = 0.6 if heading < 4 else 0.2
            east, north = east - dx * short * weight, north - dy * short * weight
        if roomy:
            builder.nodes[node, FLAGS] |= ROOMY
        elif math.hypot(east, north) > 1:
            scale = min(LONGEST_NUDGE / math.hypot(east, north), 1.0)
            if not _nudge(collision, builder, node, hull, east * scale, north * scale):
                _nudge(collision, builder, node, hull, east * scale / 3, north * scale / 3)
    for link in range(builder.counts[LINK_COUNT]):
        builder.links[link, OBSTACLES] |= _link_difficulties(collision, builder, link)


@compiled_helper
def _link_difficulties(collision: CollisionMap, builder: GraphBuilder, link: int) -> int:
    start, end = (
        point_of(builder, builder.links[link, SOURCE]),
        point_of(builder, builder.links[link, TARGET]),
    )
    move, mask = builder.links[link, MOVE], WALL if builder.links[link, OBSTACLES] else SOLIDS
    found = OPEN_DOOR * (first_touch(collision, OPEN_DOOR, DUCKING, start, end)[0] >= 0)
    if (
        builder.links[link, OBSTACLES] & BREAKABLE
        and _breakables_between(collision, start, end) > MOST_BREAKABLES
    ):
        found |= UNRELIABLE
    if move == CROUCH and not is_clear(collision, WALL, DUCKING, end, above(end, CEILING_MARGIN)):
        found |= UNRELIABLE
    if move not in (JUMP, DROP):
        return found
    if move == JUMP and found & OPEN_DOOR:  # A jumping bot would keep blocking the door's swing.
        found |= UNRELIABLE
    if first_touch(collision, mask, STANDING, above(start, 2.0), above(end, 2.0))[0] >= 0:
        found |= TIGHT
    if start[2] - end[2] > JUMP_HEIGHT:
        for dx, dy in ((HOLE_MARGIN, 0.0), (0.0, HOLE_MARGIN)):
            if not (
                _is_shaft(collision, mask, start, end, dx, dy)
                or _is_shaft(collision, mask, start, end, -dx, -dy)
            ):
                found |= UNRELIABLE
    if math.hypot(end[0] - start[0], end[1] - start[1]) < 64:
        tried, rest = try_move(collision, mask, start, end[0], end[1])
        if tried == NO_WAY or abs(rest[2] - end[2]) > STEP_HEIGHT:
            found |= UNRELIABLE
    return found


@compiled_helper
def _breakables_between(collision: CollisionMap, start: Point, end: Point) -> int:
    count = 0
    for brush in range(len(collision.brushes)):
        count += bool(
            collision.brushes[brush, 4] & BREAKABLE and overlaps(collision, brush, DUCKING, start, end)
        )
    return count


@compiled_helper
def _is_shaft(collision: CollisionMap, mask: int, start: Point, end: Point, dx: float, dy: float) -> bool:
    x, y = end[0] + dx, end[1] + dy
    return is_clear(collision, mask, DUCKING, (x, y, start[2] + 1), (x, y, end[2] + STEP_HEIGHT))


@compiled_helper
def _shortfall(collision: CollisionMap, hull: int, at: Point, dx: float, dy: float) -> tuple[float, bool]:
    """By how much there is too little room in one direction, and whether a fall or a hazard lies there."""
    mask = SOLIDS | OPEN_DOOR if is_clear(collision, OPEN_DOOR, hull, at, at) else SOLIDS
    for reach in (4.0, 9.0, WALL_MARGIN, 22.0, EDGE_MARGIN):
        end, there = walk_towards(collision, mask, hull, at, at[0] + dx * reach, at[1] + dy * reach)
        if first_touch(collision, HAZARD | TELEPORTER, hull, at, there)[0] >= 0:
            return EDGE_MARGIN + 1 - reach, True
        if end == EDGE:
            return (EDGE_MARGIN + 1 - reach) * 0.6, is_clear(
                collision, WALL, hull, there, above(there, -BAD_FALL)
            )
        if end != ARRIVED:
            return max(WALL_MARGIN - math.hypot(there[0] - at[0], there[1] - at[1]), 0.0), False
    return 0.0, False


@compiled_helper
def _nudge(
    collision: CollisionMap, builder: GraphBuilder, node: int, hull: int, east: float, north: float
) -> bool:
    """Moves a node unless that would spoil one of its walks."""
    at = point_of(builder, node)
    end, moved = walk_towards(collision, SOLIDS, hull, at, at[0] + east, at[1] + north)
    if end != ARRIVED or abs(moved[2] - at[2]) > 12:
        return False
    link = builder.nodes[node, LAST_LINK]
    while link >= 0:
        move, other = builder.links[link, MOVE], builder.links[link, TARGET]
        both_ways = link_between(builder, other, node) >= 0 and not builder.nodes[other, FLAGS] & (
            ON_LADDER | SCRIPTED
        )
        if move <= CROUCH and both_ways:
            there, mask = point_of(builder, other), WALL if builder.links[link, OBSTACLES] else SOLIDS
            low, high = (moved, there) if moved[2] <= there[2] else (there, moved)
            if (
                walk_towards(collision, mask, STANDING if move == WALK else DUCKING, low, high[0], high[1])[0]
                != ARRIVED
            ):
                return False
        link = builder.links[link, EARLIER_LINK]
    builder.pos[node, 0], builder.pos[node, 1], builder.pos[node, 2] = moved
    return True
