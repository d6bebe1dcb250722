"""The nodes and links of an atlas while they are being found."""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from cobot.world.atlas import AFLOAT, GRID, LOW, MAX_NODES, ON_GRID, ON_LADDER, STAGED, WORLD_EDGE
from cobot.world.bake.ground.player_moves import TELEPORT, WALK, above, fit, is_clear, is_deep, land
from cobot.world.bsp.tracing import (
    DUCKING,
    GATE,
    HARM,
    PANE,
    PORTAL,
    SHOVE,
    STANDING,
    SWING,
    WALL,
    Space,
    along,
    trace,
)
from cobot.world.compiled import Array, Point, inner, lean, plain

MAX_LINKS = 10 * MAX_NODES
SOLIDS = WALL | PANE | GATE
# Bits of a link's MEETS, beside the natures of brushes.
TIGHT = plain(1 << 16)  # a jump or a drop that has to be made crouching, or over something
DOUBTFUL = plain(1 << 17)  # possible on paper, and likely to fail
NO_FLAGS = plain(0)
FLAGS, NEXT_IN_CELL, LAST_LINK = 0, 1, 2  # columns of Web.nodes
SOURCE, TARGET, MOVE, MEETS, GATE_BRUSH, EARLIER_LINK = range(6)  # columns of Web.links
NODE_COUNT, LINK_COUNT, EXPANDED, PROBED = range(4)  # entries of Web.counts
_CELLS = 1024  # along each axis, after which they wrap round


class Web(NamedTuple):
    pos: Array
    nodes: Array
    links: Array  # MEETS holds the natures of the brushes in the way
    cells: Array  # the newest node in each
    counts: Array
    exits: Array  # for each brush that is a teleport, the node that it leads to


def make_web(space: Space) -> Web:
    """Its integers are of one width, since a function is compiled again for each."""
    return Web(
        np.zeros((MAX_NODES, 3)),
        np.zeros((MAX_NODES, 3), np.int64),
        np.zeros((MAX_LINKS, 6), np.int64),
        np.full(_CELLS * _CELLS, -1, np.int64),
        np.zeros(4, np.int64),
        np.full(len(space.brushes), -1, np.int64),
    )


@inner
def is_full(web: Web) -> bool:
    return bool(web.counts[NODE_COUNT] == MAX_NODES or web.counts[LINK_COUNT] == MAX_LINKS)


@lean
def point_of(web: Web, node: int) -> Point:
    return web.pos[node, 0], web.pos[node, 1], web.pos[node, 2]


@inner
def cell_at(x: float, y: float) -> int:
    return math.floor(x / GRID + 0.5) % _CELLS * _CELLS + math.floor(y / GRID + 0.5) % _CELLS


@lean
def add_node(web: Web, at: Point, flags: int) -> int:
    """A new node, or -1 when there is no room for it."""
    if is_full(web) or not max(abs(at[0]), abs(at[1]), abs(at[2])) < WORLD_EDGE - 1:
        return -1
    node, cell = web.counts[NODE_COUNT], cell_at(at[0], at[1])
    web.pos[node, 0], web.pos[node, 1], web.pos[node, 2] = at
    web.nodes[node, FLAGS], web.nodes[node, LAST_LINK] = flags, -1
    web.nodes[node, NEXT_IN_CELL], web.cells[cell] = web.cells[cell], node
    web.counts[NODE_COUNT] += 1
    return int(node)


@lean
def node_for(space: Space, web: Web, at: Point) -> int:
    """The node for a place to stand or float, made if it is new."""
    node = web.cells[cell_at(at[0], at[1])]
    while node >= 0:
        x, y, z = point_of(web, node)
        same = abs(x - at[0]) + abs(y - at[1]) < 0.5 and abs(z - at[2]) < 14.0
        if same and not web.nodes[node, FLAGS] & (ON_LADDER | STAGED):
            return int(node)
        node = web.nodes[node, NEXT_IN_CELL]
    flags = NO_FLAGS
    if at[0] % GRID == 0 and at[1] % GRID == 0:
        flags |= ON_GRID
    if not fit(space, WALL, STANDING, at)[0]:
        flags |= LOW
    if is_deep(space, at):
        flags |= AFLOAT
    return add_node(web, fit(space, WALL, DUCKING, at)[1], flags)


@lean
def link_between(web: Web, source: int, target: int) -> int:
    link = web.nodes[source, LAST_LINK]
    while link >= 0 and web.links[link, TARGET] != target:
        link = web.links[link, EARLIER_LINK]
    return int(link)


@lean
def add_link(web: Web, source: int, target: int, move: int) -> int:
    """A new link, or -1 when there is one already or no room for it."""
    if min(source, target) < 0 or source == target or is_full(web) or link_between(web, source, target) >= 0:
        return -1
    link = web.counts[LINK_COUNT]
    web.links[link, SOURCE], web.links[link, TARGET], web.links[link, MOVE] = source, target, move
    web.links[link, EARLIER_LINK], web.nodes[source, LAST_LINK] = web.nodes[source, LAST_LINK], link
    web.counts[LINK_COUNT] += 1
    return int(link)


@inner
def meets(space: Space, mask: int, hull: int, start: Point, end: Point) -> tuple[int, Point]:
    """The brush that a move touches, or -1, and where. A move goes up, then along, then down."""
    start, end = above(start, 0.5), above(end, 0.5)
    corner = (start[0], start[1], end[2]) if end[2] > start[2] else (end[0], end[1], start[2])
    for a, b in ((start, corner), (corner, end)):
        hit = trace(space, mask, hull, a, b)
        if hit.brush >= 0:
            return hit.brush, along(a, b, hit.fraction)
    return -1, end


@inner
def teleports(space: Space, web: Web, source: int, end: Point) -> bool:
    """Whether going towards `end` enters a teleport. If so, links `source` to its exit."""
    start = point_of(web, source)
    brush, touch = meets(space, PORTAL, STANDING, start, end)
    if brush >= 0 and web.exits[brush] >= 0:
        inside = add_node(web, (end[0], end[1], touch[2]), NO_FLAGS | STAGED)
        add_link(web, source, inside, TELEPORT)
        add_link(web, inside, web.exits[brush], WALK)
    return brush >= 0


@lean
def connect(space: Space, web: Web, source: int, target: int, end: Point, move: int, mask: int) -> int:
    """Links `source` to `target`, or if that is -1 to the node at `end`, by a move that was tried
    against the brushes in `mask`. Returns the node linked to, or -1 if the move is not safe."""
    start, hull = point_of(web, source), STANDING if move == WALK else DUCKING
    natures, gate = 0, 0
    special = HARM | PORTAL | SWING | SHOVE | (SOLIDS & ~mask)
    if meets(space, special, STANDING, start, end)[0] >= 0:
        if meets(space, HARM, STANDING, start, end)[0] >= 0 or teleports(space, web, source, end):
            return -1
        for nature in (PANE, SWING, SHOVE, GATE):
            brush = meets(space, nature & special, hull, start, end)[0]
            if brush >= 0:
                natures, gate = natures | nature, brush if nature == GATE else 0
    if mask != SOLIDS and not natures & (PANE | GATE):
        return -1
    if target < 0:
        target = node_for(space, web, end)
    link = add_link(web, source, target, move)
    if link >= 0:
        web.links[link, MEETS], web.links[link, GATE_BRUSH] = natures, gate
    return target


def arrival(space: Space, web: Web, feet: Point) -> int:
    """The node where a player who appears here comes to rest, or -1."""
    for lift in (1.0, 19.0, 37.0):
        at = above(feet, lift)
        if is_clear(space, SOLIDS, DUCKING, at, at):
            return node_for(space, web, land(space, SOLIDS, at)[1])
    return -1


def found_nodes(web: Web) -> tuple[Array, Array]:
    return web.pos[: web.counts[NODE_COUNT]], web.nodes[: web.counts[NODE_COUNT]]


def found_links(web: Web) -> Array:
    return web.links[: web.counts[LINK_COUNT]]


def graph_of(web: Web, links: Array) -> csr_array:
    """These links, by their length."""
    source, target = links[:, SOURCE], links[:, TARGET]
    lengths = np.linalg.norm(web.pos[target] - web.pos[source], axis=1) + 1
    return csr_array((lengths, (source, target)), shape=(web.counts[NODE_COUNT],) * 2)
