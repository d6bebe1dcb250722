"""Links through a floor of breakable blocks, for maps on which players have to dig their way.

There is a node inside each block that rests on something. A player gets there by breaking the block from
above or from beside it, and climbs out by the step that the next block makes.
"""

import numpy as np
from scipy.spatial import KDTree

from cobot.world.atlas import LOW
from cobot.world.bake.brush_entities import BrushEntities
from cobot.world.bake.ground.flood_fill import flood_fill
from cobot.world.bake.ground.graph_builder import (
    NO_FLAGS,
    OBSTACLES,
    SOLIDS,
    GraphBuilder,
    add_link,
    add_node,
    landing_node,
    point_of,
)
from cobot.world.bake.ground.player_moves import CROUCH, DROP, DUCK_JUMP_HEIGHT, JUMP, above, is_clear
from cobot.world.bsp.reader import Bsp
from cobot.world.bsp.tracing import BREAKABLE, DUCKING, POINT, STANDING, WALL, CollisionMap
from cobot.world.compiled import Point

SMALLEST_BLOCK, LARGEST_BLOCK = 37.0, 130.0  # units along each side; a crouching player has to fit
FEWEST_BLOCKS = 24  # Fewer are crates.


def add_digging(
    bsp: Bsp, brush_entities: BrushEntities, collision: CollisionMap, builder: GraphBuilder
) -> None:
    boxes = [bsp.box_of(brush.entity) for brush in brush_entities.brushes if brush.effect & BREAKABLE]
    boxes = [
        box for box in boxes if SMALLEST_BLOCK < min(box[1] - box[0]) <= max(box[1] - box[0]) < LARGEST_BLOCK
    ]
    if len(boxes) < FEWEST_BLOCKS:
        return
    tops, floors = [], []
    for low, high in boxes:
        x, y, _ = ((low + high) / 2).tolist()
        tops.append((x, y, float(high[2]) + 1))
        floors.append((x, y, float(low[2]) + 1))
    nodes = [landing_node(collision, builder, at) for at in tops if _fits(collision, SOLIDS, at)]
    flood_fill(collision, builder)
    for at in floors:
        if _fits(collision, WALL, at) and not is_clear(
            collision, SOLIDS, POINT, above(at, -4.0), above(at, -6.0)
        ):
            nodes.append(add_node(builder, at, NO_FLAGS | LOW))
    if not (nodes := [node for node in nodes if node >= 0]):
        return
    side = float(np.median([box[1] - box[0] for box in boxes], axis=0).max())
    for one, other in sorted(KDTree(builder.pos[nodes]).query_pairs(side + 4, p=np.inf)):
        for source, target in ((nodes[one], nodes[other]), (nodes[other], nodes[one])):
            move = _digging_move(collision, point_of(builder, source), point_of(builder, target))
            if move is not None and (link := add_link(builder, source, target, move)) >= 0:
                builder.links[link, OBSTACLES] = BREAKABLE


def _fits(collision: CollisionMap, mask: int, feet: Point) -> bool:
    return is_clear(collision, mask, DUCKING, feet, feet)


def _digging_move(collision: CollisionMap, start: Point, end: Point) -> int | None:
    """None if there is no such move, or if nothing has to be broken for it."""
    aside, along = sorted((abs(end[0] - start[0]), abs(end[1] - start[1])))
    rise = end[2] - start[2]
    if aside > 4:
        return None
    if along < 4:
        return DROP if rise < 0 and is_clear(collision, WALL, DUCKING, start, end) else None
    if abs(rise) < 4:
        walled = not is_clear(collision, WALL, DUCKING, start, end)
        return None if walled or is_clear(collision, SOLIDS, DUCKING, start, end) else CROUCH
    corner = above(start, rise)
    open_above = is_clear(collision, WALL, STANDING, start, corner)
    return (
        JUMP
        if 0 < rise <= DUCK_JUMP_HEIGHT and open_above and is_clear(collision, WALL, DUCKING, corner, end)
        else None
    )
