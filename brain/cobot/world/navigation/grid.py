"""Finds the node under a position, and straightens routes, with nothing but the atlas.

A *square* is four neighbouring grid nodes, all clear of walls, that can be walked between in every
way. A player is as wide as the grid, so no obstacle fits inside one: any line across squares is safe.
"""

import math

import numpy as np

from cobot.wire.messages import Move
from cobot.world.atlas import GRID, ON_GRID, ROOMY, SCRIPTED, Atlas
from cobot.world.compiled import Array, compiled, compiled_helper, compiled_without_allocation

WALK, CROUCH, LADDER, SWIM = int(Move.WALK), int(Move.CROUCH), int(Move.LADDER), int(Move.SWIM)
WEST, SOUTH, NORTH, EAST, SOUTH_WEST, NORTH_WEST, SOUTH_EAST, NORTH_EAST = 1, 3, 5, 7, 0, 2, 6, 8
LONGEST_LEG = 640.0  # units between waypoints
SAME_FLOOR = 20.0  # units of height that count for nothing


class NodeFinder:
    """Nodes sorted by the grid cell that they are in."""

    def __init__(self, node_pos: Array, usable: Array) -> None:
        nodes = np.flatnonzero(usable)
        cells = np.floor(node_pos[nodes, :2] / GRID + 0.5).astype(np.int64)
        low = cells.min(axis=0)
        width, height = cells.max(axis=0) - low + 1
        keys = (cells[:, 0] - low[0]) * height + cells[:, 1] - low[1]
        order = nodes[np.argsort(keys, kind="stable")]
        starts = np.searchsorted(np.sort(keys), np.arange(width * height + 1))
        # Two flat arrays, since passing one more argument to compiled code costs as much as the search.
        self._cells = np.concatenate([low, [width, height], starts]).astype(np.int32)
        self._rows = np.column_stack([node_pos[order], order]).astype(np.float32)

    def nearest(self, x: float, y: float, z: float) -> int:
        return _nearest(self._cells, self._rows, float(x), float(y), float(z))


@compiled_without_allocation
def _nearest(cells: Array, rows: Array, x: float, y: float, z: float) -> int:
    """Floors below the feet are preferred to floors above, since the player may be in mid-jump."""
    width, height = cells[2], cells[3]
    column = min(max(math.floor(x / GRID + 0.5) - cells[0], 0), width - 1)
    row = min(max(math.floor(y / GRID + 0.5) - cells[1], 0), height - 1)
    best, least, reach = 0, np.inf, 1
    while True:
        for across in range(max(column - reach, 0), min(column + reach + 1, width)):
            first = 4 + across * height
            for at in range(cells[first + max(row - reach, 0)], cells[first + min(row + reach + 1, height)]):
                rise = rows[at, 2] - z
                off = 3.0 * max(rise - SAME_FLOOR, 0.0) + (0.6 if rise < 0 else 1.0) * abs(rise)
                far = (rows[at, 0] - x) ** 2 + (rows[at, 1] - y) ** 2 + off**2
                if far < least:
                    best, least = at, far
        if least <= ((reach + 0.5) * GRID) ** 2 or reach > max(width, height):
            return int(rows[best, 3])
        reach *= 2


def finder_of(atlas: Atlas) -> NodeFinder:
    return NodeFinder(
        atlas.node_pos, (atlas.node_flags & SCRIPTED == 0) | (atlas.node_flags & SCRIPTED).all()
    )


def squares_of(atlas: Atlas) -> Array:
    """A row of 3 by 3 entries for each node: the neighbour that it can walk to in each direction, or -1.

    The middle entry is 1 if the node is a square's south-west corner. An extra last row is what -1 looks up.
    """
    source, target, flags = atlas.link_from, atlas.link_to, atlas.node_flags
    step = np.rint((atlas.node_pos[target, :2] - atlas.node_pos[source, :2]) / GRID).astype(np.int64)
    plain = (atlas.link_move == WALK) & (atlas.link_flags == 0) & (abs(step).max(axis=1) == 1)
    plain &= flags[source] & flags[target] & ON_GRID > 0
    beside = np.full((len(flags) + 1, 9), -1, np.int32)
    beside[source[plain], 3 * step[plain, 0] + step[plain, 1] + 4] = target[plain]
    here, east, north, far = np.arange(len(beside)), beside[:, EAST], beside[:, NORTH], beside[:, NORTH_EAST]
    roomy = np.append(flags & ROOMY > 0, False)
    whole = roomy & roomy[east] & roomy[north] & roomy[far]
    for corner, direction, other in (
        *((east, WEST, here), (east, NORTH, far), (east, NORTH_WEST, north)),
        *((north, SOUTH, here), (north, EAST, far), (north, SOUTH_EAST, east)),
        *((far, SOUTH_WEST, here), (far, SOUTH, east), (far, WEST, north)),
    ):
        whole &= beside[corner, direction] == other
    beside[:, 4] = whole
    return beside


@compiled_helper
def _crosses_squares(
    squares: Array, blocked: Array, pos: Array, node: int, x: float, y: float, goal: int
) -> bool:
    """Whether the line from (x, y), which is beside `node`, to the node `goal` keeps to open squares."""
    dx, dy = (pos[goal, 0] - x) / GRID, (pos[goal, 1] - y) / GRID
    x, y = x / GRID + 1e-4 * dx, y / GRID + 1e-4 * dy
    column, row = math.floor(x), math.floor(y)
    east, north = column - round(pos[node, 0] / GRID), row - round(pos[node, 1] / GRID)
    if max(abs(east), abs(north)) > 1 or math.hypot(dx, dy) * GRID > LONGEST_LEG:
        return False
    if east or north:
        node = squares[node, 3 * east + north + 4]
    while node >= 0 and squares[node, 4]:
        corners = (node, squares[node, EAST], squares[node, NORTH], squares[node, NORTH_EAST])
        if blocked[corners[0]] or blocked[corners[1]] or blocked[corners[2]] or blocked[corners[3]]:
            return False
        if goal == corners[0] or goal == corners[1] or goal == corners[2] or goal == corners[3]:
            return True
        to_column = (column + (dx > 0) - x) / dx if dx else np.inf
        to_row = (row + (dy > 0) - y) / dy if dy else np.inf
        if min(to_column, to_row) > 1.0:
            return False
        if to_column < to_row:
            column, node = column + (1 if dx > 0 else -1), squares[node, EAST if dx > 0 else WEST]
        else:
            row, node = row + (1 if dy > 0 else -1), squares[node, NORTH if dy > 0 else SOUTH]
    return False


@compiled_helper
def _in_line(pos: Array, first: int, middle: int, last: int, upright: bool) -> bool:
    ax, ay = pos[middle, 0] - pos[first, 0], pos[middle, 1] - pos[first, 1]
    bx, by = pos[last, 0] - pos[middle, 0], pos[last, 1] - pos[middle, 1]
    if upright:
        return bool(abs(ax) + abs(ay) + abs(bx) + abs(by) < 2.0)
    return bool(abs(ax * by - ay * bx) < 1.0 and ax * bx + ay * by > 0 and math.hypot(ax, ay) < LONGEST_LEG)


@compiled
def straighten(
    squares: Array, blocked: Array, pos: Array, path: Array, moves: Array, x: float, y: float
) -> Array:
    """Which of a path's nodes to keep as waypoints, for a start at (x, y). moves[i] leads to path[i]."""
    kept, count, anchor = np.empty(len(path), np.int32), 0, 0
    under_way = False  # whether the anchor is a waypoint, and not just the node nearest the start
    for at in range(len(path) - 1):
        move = moves[at + 1]
        walking = move == WALK and (moves[at] == WALK or at == 0)
        skip = walking and _crosses_squares(squares, blocked, pos, path[anchor], x, y, path[at + 1])
        same = moves[at] == move and (moves[anchor] == LADDER) == (move == LADDER)
        if not skip and under_way and same and move in (WALK, CROUCH, LADDER):
            skip = _in_line(pos, path[anchor], path[at], path[at + 1], move == LADDER)
            skip = skip and _in_line(pos, path[at - 1], path[at], path[at + 1], move == LADDER)
        if not skip:
            kept[count], anchor, under_way = at, at, True
            count, x, y = count + 1, float(pos[path[at], 0]), float(pos[path[at], 1])
    kept[count] = len(path) - 1
    return kept[: count + 1]
