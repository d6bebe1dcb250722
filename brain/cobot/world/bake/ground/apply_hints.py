"""Works an admin's hints into a bake."""

from math import dist

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from cobot.support.errors import CobotError
from cobot.wire.messages import Move
from cobot.world.atlas import ON_LADDER, STAGED, Atlas
from cobot.world.bake.ground.flood_fill import survey
from cobot.world.bake.ground.graph_builder import (
    FLAGS,
    SOLIDS,
    SOURCE,
    TARGET,
    Web,
    add_link,
    arrival,
    connect,
    found_links,
    found_nodes,
    graph_of,
    point_of,
)
from cobot.world.bake.ground.player_moves import DUCK_JUMP_HEIGHT, LONGEST_FALL, STEP, above, is_clear
from cobot.world.bsp.tracing import DUCKING, WALL, Space
from cobot.world.compiled import Array, Point
from cobot.world.importers.hints import Area, Hints, Way
from cobot.world.navigation.grid import NodeFinder, finder_of

SAME_PLACE = 34.0  # units between a hint's position and a node that serves for it
LONGEST_IMPORTED = 200.0  # units, level; longer ones take a run-up that our bots do not make
WORTH_ADDING = 500.0  # units of running that an imported link must save
NEAR_SPOT = 100.0


def add_ways(space: Space, web: Web, hints: Hints) -> None:
    if not hints.ways and not hints.ordered_ways:
        return
    pos, nodes = found_nodes(web)
    finder, graph = (
        NodeFinder(pos, nodes[:, FLAGS] & (ON_LADDER | STAGED) == 0),
        graph_of(web, found_links(web)),
    )

    def node_near(at: Point) -> int:
        node = finder.nearest(*at)
        return node if dist(point_of(web, node), at) < SAME_PLACE else arrival(space, web, at)

    for way in hints.ordered_ways:
        ends = [arrival(space, web, at) for at in (way.start, way.end)]
        if min(ends) < 0:
            raise CobotError(f"a link in the notes has an end where no one can stand: {way[ends.index(-1)]}")
        add_link(web, ends[0], ends[1], int(_move_for(web, way, *ends)))
    for way in hints.ways:
        rise = way.end[2] - way.start[2]
        if (
            dist(way.start[:2], way.end[:2]) <= LONGEST_IMPORTED
            and -LONGEST_FALL < rise <= DUCK_JUMP_HEIGHT + 4
        ):
            source, target = node_near(way.start), node_near(way.end)
            if min(source, target) >= 0 and _is_new(graph, source, target):
                move = _move_for(web, way, source, target)
                start, end = point_of(web, source), point_of(web, target)
                if _is_open(space, start, end, move):
                    connect(space, web, source, target, end, int(move), SOLIDS)
    survey(space, web)


def _move_for(web: Web, way: Way, source: int, target: int) -> Move:
    rise = web.pos[target, 2] - web.pos[source, 2]
    if way.move is not None:
        return way.move
    return Move.JUMP if rise > STEP else Move.DROP if rise < -STEP else Move.WALK


def _is_new(graph: csr_array, source: int, target: int) -> bool:
    if max(source, target) >= graph.shape[0]:
        return True
    return bool(np.isinf(dijkstra(graph, indices=source, limit=WORTH_ADDING)[target]))


def _is_open(space: Space, start: Point, end: Point, move: Move) -> bool:
    """A file made for another build of the map has links through walls."""
    height = max(start[2] + (STEP if move == Move.JUMP else 1.0), end[2] + 1.0)
    top = above(start, height - start[2])
    return is_clear(space, WALL, DUCKING, start, top) and is_clear(
        space, WALL, DUCKING, top, (*end[:2], height)
    )


def _within(pos: Array, area: Area) -> Array:
    return np.asarray(((pos >= area.low) & (pos <= area.high)).all(axis=1))


def allowed_links(web: Web, hints: Hints) -> Array:
    """The web's links, without those that lead into a forbidden area."""
    pos, links = found_nodes(web)[0], found_links(web)
    banned = np.zeros(len(pos), np.bool_)
    for area in hints.forbidden:
        banned |= _within(pos, area)
    allowed: Array = links[~banned[links[:, TARGET]] | banned[links[:, SOURCE]]]
    return allowed


def mark_spots(atlas: Atlas, hints: Hints) -> None:
    finder = finder_of(atlas)
    for points, score in ((hints.cover, atlas.cover), (hints.sniping, atlas.sniping)):
        for at in points:
            spot = atlas.node_spot[finder.nearest(*at)]
            if dist(atlas.spot_pos[spot], at) < NEAR_SPOT:
                score[spot] = 1.0
    names = np.array(atlas.places, dtype=object)[atlas.spot_place]
    for area in hints.places:
        names[_within(atlas.spot_pos, area)] = "".join(filter(str.isprintable, area.name))
    atlas.places = list(dict.fromkeys(names))
    atlas.spot_place = np.array([atlas.places.index(name) for name in names], np.int32)
