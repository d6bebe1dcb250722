"""Puts a column of nodes on each climbable face of a map's ladders."""

import math
from itertools import pairwise

import numpy as np
from scipy.spatial import KDTree

from cobot.world.atlas import ON_LADDER
from cobot.world.bake.ground.graph_builder import SOLIDS, GraphBuilder, add_node, connect
from cobot.world.bake.ground.player_moves import LADDER, is_clear
from cobot.world.bsp.reader import Bsp
from cobot.world.bsp.tracing import (
    DUCKING,
    HALF_WIDTH,
    POINT,
    WALL,
    Brush,
    CollisionMap,
    make_collision_map,
    trace_brush,
)
from cobot.world.compiled import Array, Point

RUNG = 24.0  # units between a ladder's nodes
OVERSHOOT = 20.0  # how far above a ladder's top a climber's speed carries his feet
MAX_RUNGS = 20_000  # on a whole map
NEXT_LADDER = 44.0  # units across which a climber gets from one node to another
WIDEST_LADDER = 128.0  # units, for which one column of nodes is enough
END_MARGIN = 26.0  # from its side to a column, so that a climber touches no ladder round the corner
_FACES = ((1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0))
_SIDESTEPS = (0.0, 4.0, -4.0, 8.0, -8.0, 14.0, -14.0, 22.0, -22.0)


def add_ladders(bsp: Bsp, collision: CollisionMap, builder: GraphBuilder) -> dict[int, float]:
    """Returns the yaw that faces the ladder, for each node added."""
    facing: dict[int, float] = {}
    budget = MAX_RUNGS
    for ladder in bsp.brushes("func_ladder"):
        box, shape = bsp.box_of(ladder), make_collision_map(bsp, [Brush(ladder, 0)])
        budget -= int(abs(box[1, 2] - box[0, 2]) / RUNG) + 4
        if budget < 0:
            break
        size = box[1] - box[0]
        # A player can climb the narrow edges too, but slips off them easily.
        broad = [face for face in _FACES if size[int(face[0] != 0)] >= 0.6 * size[:2].max()]
        columns = [_best_column(collision, shape, box, face) for face in broad]
        # From a wide ladder's middle, the floors and the ladders at its sides are out of reach.
        if (half := float(size[:2].max()) / 2) > WIDEST_LADDER / 2:
            ends = (half - END_MARGIN, END_MARGIN - half)
            columns += [_best_column(collision, shape, box, face, end) for face in broad for end in ends]
        if not any(len(column) > 2 for column in columns):
            columns = [_best_column(collision, shape, box, face) for face in _FACES]
        for column in columns:
            for at, yaw in column:
                facing[add_node(builder, at, ON_LADDER)] = yaw
    facing.pop(-1, None)
    _link_rungs(collision, builder, list(facing))
    return facing


def _best_column(
    collision: CollisionMap, shape: CollisionMap, box: Array, face: tuple[float, float], left: float = 0.0
) -> list[tuple[Point, float]]:
    """The line up this face that is the least obstructed, and nearest to so far left of its middle."""
    bottom, top = box[:, 2].tolist()
    heights = np.linspace(bottom - 24, top + OVERSHOOT, max(math.ceil((top - bottom + 44) / RUNG), 1) + 1)
    positions = [_climbing_position(shape, box, face, z) for z in heights.tolist()]
    best: list[tuple[Point, float]] = []
    best_score = 0
    for aside in (left + step for step in _SIDESTEPS):
        column = [
            ((x - ny * aside, y + nx * aside, z), math.degrees(math.atan2(-ny, -nx)))
            for (x, y, z), nx, ny in filter(None, positions)
        ]
        score = sum(is_clear(collision, WALL, DUCKING, a, b) for (a, _), (b, _) in pairwise(column))
        if score > best_score:
            best, best_score = column, score
    return [(at, yaw) for at, yaw in best if is_clear(collision, WALL, DUCKING, at, at)]


def _climbing_position(
    shape: CollisionMap, box: Array, face: tuple[float, float], z: float
) -> tuple[Point, float, float] | None:
    """Where a climber just touches the ladder with his feet at this height, and the ladder's normal."""
    x, y, _ = box.mean(axis=0).tolist()
    reach = float(np.ptp(box[:, :2], axis=0).max()) + 8
    level = min(max(z + 18, float(box[0, 2]) + 1), float(box[1, 2]) - 1)
    start = (x + face[0] * reach, y + face[1] * reach, level)
    hit = trace_brush(shape, 1, POINT, start, (x - face[0] * reach, y - face[1] * reach, level))
    flat = math.hypot(hit.normal[0], hit.normal[1])
    if hit.brush < 0 or flat < 0.3:
        return None
    nx, ny = hit.normal[0] / flat, hit.normal[1] / flat
    out = HALF_WIDTH * (abs(nx) + abs(ny)) + 18 * abs(hit.normal[2]) / flat + 0.1
    depth = reach * (1 - 2 * hit.fraction)
    return (x + face[0] * depth + nx * out, y + face[1] * depth + ny * out, z), nx, ny


def _link_rungs(collision: CollisionMap, builder: GraphBuilder, rungs: list[int]) -> None:
    points = [tuple(row) for row in builder.pos[rungs].tolist()]
    if not points:
        return
    _, nearest = KDTree(points).query(points, k=7, distance_upper_bound=NEXT_LADDER)
    for one, others in enumerate(nearest.tolist()):
        for other in others:
            if other < len(rungs) and is_clear(collision, WALL, DUCKING, points[one], points[other]):
                mask = SOLIDS if is_clear(collision, SOLIDS, DUCKING, points[one], points[other]) else WALL
                connect(collision, builder, rungs[one], rungs[other], points[other], LADDER, mask)
