"""The nodes and links of an atlas while they are being found."""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from cobot.world.atlas import GRID, IN_WATER, LOW, MAX_NODES, ON_GRID, ON_LADDER, SCRIPTED, WORLD_EDGE
from cobot.world.bake.ground.player_moves import TELEPORT, WALK, above, fit, is_clear, is_deep, land
from cobot.world.bsp.tracing import (
    AUTO_DOOR,
    BREAKABLE,
    BUTTON_DOOR,
    DUCKING,
    HAZARD,
    PUSH_OR_HURT,
    STANDING,
    TELEPORTER,
    WALL,
    CollisionMap,
    along,
    trace,
)
from cobot.world.compiled import Array, Point, compiled_helper, compiled_without_allocation, int64_constant

MAX_LINKS = 10 * MAX_NODES
SOLIDS = WALL | BREAKABLE | BUTTON_DOOR
# Bits of a link's OBSTACLES, beside the effects of brushes.
TIGHT = int64_constant(1 << 16)  # a jump or a drop that has to be made crouching, or over something
UNRELIABLE = int64_constant(1 << 17)  # possible by the geometry, but a bot is likely to fail at it
NO_FLAGS = int64_constant(0)
FLAGS, NEXT_IN_CELL, LAST_LINK = 0, 1, 2  # columns of GraphBuilder.nodes
SOURCE, TARGET, MOVE, OBSTACLES, DOOR_BRUSH, EARLIER_LINK = range(6)  # columns of GraphBuilder.links
NODE_COUNT, LINK_COUNT, EXPANDED, GAP_SEARCHED = range(4)  # entries of GraphBuilder.counts
_CELLS = 1024  # along each axis, after which they wrap round


class GraphBuilder(NamedTuple):
    """Arrays of a fixed size, which compiled code fills. `counts` says how much of each is in use."""

    pos: Array
    nodes: Array
    links: Array  # OBSTACLES holds the effects of the brushes in the way
    cells: Array  # the newest node in each grid cell
    counts: Array
    exits: Array  # for each brush that is a teleport, the node that it leads to


def make_builder(collision: CollisionMap) -> GraphBuilder:
    """All its integers are 64-bit, since numba would compile each function again for another width."""
    return GraphBuilder(
        np.zeros((MAX_NODES, 3)),
        np.zeros((MAX_NODES, 3), np.int64),
        np.zeros((MAX_LINKS, 6), np.int64),
        np.full(_CELLS * _CELLS, -1, np.int64),
        np.zeros(4, np.int64),
        np.full(len(collision.brushes), -1, np.int64),
    )


@compiled_helper
def is_full(builder: GraphBuilder) -> bool:
    return bool(builder.counts[NODE_COUNT] == MAX_NODES or builder.counts[LINK_COUNT] == MAX_LINKS)


@compiled_without_allocation
def point_of(builder: GraphBuilder, node: int) -> Point:
    return builder.pos[node, 0], builder.pos[node, 1], builder.pos[node, 2]


@compiled_helper
def cell_at(x: float, y: float) -> int:
    return math.floor(x / GRID + 0.5) % _CELLS * _CELLS + math.floor(y / GRID + 0.5) % _CELLS


@compiled_without_allocation
def add_node(builder: GraphBuilder, at: Point, flags: int) -> int:
    """A new node, or -1 when there is no room for it."""
    if is_full(builder) or not max(abs(at[0]), abs(at[1]), abs(at[2])) < WORLD_EDGE - 1:
        return -1
    node, cell = builder.counts[NODE_COUNT], cell_at(at[0], at[1])
    builder.pos[node, 0], builder.pos[node, 1], builder.pos[node, 2] = at
    builder.nodes[node, FLAGS], builder.nodes[node, LAST_LINK] = flags, -1
    builder.nodes[node, NEXT_IN_CELL], builder.cells[cell] = builder.cells[cell], node
    builder.counts[NODE_COUNT] += 1
    return int(node)


@compiled_without_allocation
def node_for(collision: CollisionMap, builder: GraphBuilder, at: Point) -> int:
    """The node for a place to stand or float, made if it is new."""
    node = builder.cells[cell_at(at[0], at[1])]
    while node >= 0:
        x, y, z = point_of(builder, node)
        same = abs(x - at[0]) + abs(y - at[1]) < 0.5 and abs(z - at[2]) < 14.0
        if same and not builder.nodes[node, FLAGS] & (ON_LADDER | SCRIPTED):
            return int(node)
        node = builder.nodes[node, NEXT_IN_CELL]
    flags = NO_FLAGS
    if at[0] % GRID == 0 and at[1] % GRID == 0:
        flags |= ON_GRID
    if not fit(collision, WALL, STANDING, at)[0]:
        flags |= LOW
    if is_deep(collision, at):
        flags |= IN_WATER
    return add_node(builder, fit(collision, WALL, DUCKING, at)[1], flags)


@compiled_without_allocation
def link_between(builder: GraphBuilder, source: int, target: int) -> int:
    link = builder.nodes[source, LAST_LINK]
    while link >= 0 and builder.links[link, TARGET] != target:
        link = builder.links[link, EARLIER_LINK]
    return int(link)


@compiled_without_allocation
def add_link(builder: GraphBuilder, source: int, target: int, move: int) -> int:
    """A new link, or -1 when there is one already or no room for it."""
    if (
        min(source, target) < 0
        or source == target
        or is_full(builder)
        or link_between(builder, source, target) >= 0
    ):
        return -1
    link = builder.counts[LINK_COUNT]
    builder.links[link, SOURCE], builder.links[link, TARGET], builder.links[link, MOVE] = source, target, move
    builder.links[link, EARLIER_LINK], builder.nodes[source, LAST_LINK] = (
        builder.nodes[source, LAST_LINK],
        link,
    )
    builder.counts[LINK_COUNT] += 1
    return int(link)


@compiled_helper
def first_touch(collision: CollisionMap, mask: int, hull: int, start: Point, end: Point) -> tuple[int, Point]:
    """The brush that a move touches, or -1, and where. A move goes up, then along, then down."""
    start, end = above(start, 0.5), above(end, 0.5)
    corner = (start[0], start[1], end[2]) if end[2] > start[2] else (end[0], end[1], start[2])
    for a, b in ((start, corner), (corner, end)):
        hit = trace(collision, mask, hull, a, b)
        if hit.brush >= 0:
            return hit.brush, along(a, b, hit.fraction)
    return -1, end


@compiled_helper
def teleports(collision: CollisionMap, builder: GraphBuilder, source: int, end: Point) -> bool:
    """Whether going towards `end` enters a teleport. If so, links `source` to its exit."""
    start = point_of(builder, source)
    brush, touch = first_touch(collision, TELEPORTER, STANDING, start, end)
    if brush >= 0 and builder.exits[brush] >= 0:
        inside = add_node(builder, (end[0], end[1], touch[2]), NO_FLAGS | SCRIPTED)
        add_link(builder, source, inside, TELEPORT)
        add_link(builder, inside, builder.exits[brush], WALK)
    return brush >= 0


@compiled_without_allocation
def connect(
    collision: CollisionMap, builder: GraphBuilder, source: int, target: int, end: Point, move: int, mask: int
) -> int:
    """Links `source` to `target`, or if that is -1 to the node at `end`, by a move that was tried
    against the brushes in `mask`. Returns the node linked to, or -1 if the move is not safe."""
    start, hull = point_of(builder, source), STANDING if move == WALK else DUCKING
    effects, door = 0, 0
    special = HAZARD | TELEPORTER | AUTO_DOOR | PUSH_OR_HURT | (SOLIDS & ~mask)
    if first_touch(collision, special, STANDING, start, end)[0] >= 0:
        if first_touch(collision, HAZARD, STANDING, start, end)[0] >= 0 or teleports(
            collision, builder, source, end
        ):
            return -1
        for effect in (BREAKABLE, AUTO_DOOR, PUSH_OR_HURT, BUTTON_DOOR):
            brush = first_touch(collision, effect & special, hull, start, end)[0]
            if brush >= 0:
                effects, door = effects | effect, brush if effect == BUTTON_DOOR else 0
    if mask != SOLIDS and not effects & (BREAKABLE | BUTTON_DOOR):
        return -1
    if target < 0:
        target = node_for(collision, builder, end)
    link = add_link(builder, source, target, move)
    if link >= 0:
        builder.links[link, OBSTACLES], builder.links[link, DOOR_BRUSH] = effects, door
    return target


def landing_node(collision: CollisionMap, builder: GraphBuilder, feet: Point) -> int:
    """The node where a player who appears here comes to rest, or -1."""
    for lift in (1.0, 19.0, 37.0):
        at = above(feet, lift)
        if is_clear(collision, SOLIDS, DUCKING, at, at):
            return node_for(collision, builder, land(collision, SOLIDS, at)[1])
    return -1


def found_nodes(builder: GraphBuilder) -> tuple[Array, Array]:
    return builder.pos[: builder.counts[NODE_COUNT]], builder.nodes[: builder.counts[NODE_COUNT]]


def found_links(builder: GraphBuilder) -> Array:
    return builder.links[: builder.counts[LINK_COUNT]]


def graph_of(builder: GraphBuilder, links: Array) -> csr_array:
    """A graph of these links, weighted by their length."""
    source, target = links[:, SOURCE], links[:, TARGET]
    lengths = np.linalg.norm(builder.pos[target] - builder.pos[source], axis=1) + 1
    return csr_array((lengths, (source, target)), shape=(builder.counts[NODE_COUNT],) * 2)
