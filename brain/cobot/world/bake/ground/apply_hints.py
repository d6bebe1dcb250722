"""Applies an admin's hints to a bake: extra links, forbidden areas, place names and spots."""

from math import dist

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from cobot.support.errors import CobotError
from cobot.wire.messages import Move
from cobot.world.atlas import ON_LADDER, SCRIPTED, Atlas
from cobot.world.bake.ground.flood_fill import flood_fill
from cobot.world.bake.ground.graph_builder import (
    FLAGS,
    OBSTACLES,
    SOLIDS,
    SOURCE,
    TARGET,
    UNRELIABLE,
    GraphBuilder,
    add_link,
    connect,
    found_links,
    found_nodes,
    graph_of,
    landing_node,
    point_of,
)
from cobot.world.bake.ground.player_moves import DUCK_JUMP_HEIGHT, LONGEST_FALL, above, is_clear
from cobot.world.bake.ground.starts import standing_node
from cobot.world.bsp.tracing import DUCKING, STANDING, WALL, WORLD, CollisionMap, trace_brush
from cobot.world.compiled import Array, Point
from cobot.world.importers.hints import Area, HintedLink, Hints
from cobot.world.navigation.grid import NodeFinder, finder_of
from cobot.world.rules import STEP_HEIGHT

SAME_PLACE = 34.0  # units between a hint's position and a node that serves for it
LONGEST_IMPORTED = 200.0  # units, level; longer ones take a run-up that our bots do not make
WORTH_ADDING = 500.0  # units of running that an imported link must save
NEAR_SPOT = 100.0


def add_hinted_links(collision: CollisionMap, builder: GraphBuilder, hints: Hints) -> None:
    if not (hints.links or hints.forced_links or hints.walked_links):
        return
    pos, nodes = found_nodes(builder)
    finder, graph = (
        NodeFinder(pos, nodes[:, FLAGS] & (ON_LADDER | SCRIPTED) == 0),
        graph_of(builder, found_links(builder)),
    )

    def node_near(at: Point) -> int:
        node = finder.nearest(*at)
        return (
            node if dist(point_of(builder, node), at) < SAME_PLACE else landing_node(collision, builder, at)
        )

    for hinted in hints.forced_links:
        ends = [landing_node(collision, builder, at) for at in (hinted.start, hinted.end)]
        if min(ends) < 0:
            raise CobotError(
                f"a link in the notes has an end where no one can stand: {hinted[ends.index(-1)]}"
            )
        add_link(builder, ends[0], ends[1], int(_move_for(builder, hinted, *ends)))
    for hinted in hints.links:
        rise = hinted.end[2] - hinted.start[2]
        if (
            dist(hinted.start[:2], hinted.end[:2]) <= LONGEST_IMPORTED
            and -LONGEST_FALL < rise <= DUCK_JUMP_HEIGHT + 4
        ):
            source, target = node_near(hinted.start), node_near(hinted.end)
            if min(source, target) >= 0 and _is_new(graph, source, target):
                move = _move_for(builder, hinted, source, target)
                start, end = point_of(builder, source), point_of(builder, target)
                if _is_open(collision, start, end, move):
                    connect(collision, builder, source, target, end, int(move), SOLIDS)
    for walked in hints.walked_links:
        _add_walked_link(collision, builder, walked)
    flood_fill(collision, builder)


def _add_walked_link(collision: CollisionMap, builder: GraphBuilder, walked: HintedLink) -> None:
    """A player took this way, so whatever entity the bake has in it was gone. It may be back next time, or
    he may have had help, so the link costs more than most ways round."""
    source, target = (standing_node(collision, builder, at) for at in walked[:2])
    if min(source, target) < 0:
        return
    start, end = point_of(builder, source), point_of(builder, target)
    height = max(start[2], end[2]) + 1.0
    if not -LONGEST_FALL < end[2] - start[2] <= DUCK_JUMP_HEIGHT + 4:
        return
    for hull, move in ((STANDING, Move.WALK), (DUCKING, Move.CROUCH)):
        if trace_brush(collision, WORLD, hull, (*start[:2], height), (*end[:2], height)).fraction == 1.0:
            middle = ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2, height)
            over_gap = is_clear(
                collision, WALL, hull, middle, (*middle[:2], min(start[2], end[2]) - STEP_HEIGHT)
            )
            by_height = _move_for(builder, walked, source, target)
            chosen = Move.JUMP if over_gap else move if by_height == Move.WALK else by_height
            if (link := add_link(builder, source, target, int(chosen))) >= 0:
                builder.links[link, OBSTACLES] = UNRELIABLE
            return


def _move_for(builder: GraphBuilder, hinted: HintedLink, source: int, target: int) -> Move:
    rise = builder.pos[target, 2] - builder.pos[source, 2]
    if hinted.move is not None:
        return hinted.move
    return Move.JUMP if rise > STEP_HEIGHT else Move.DROP if rise < -STEP_HEIGHT else Move.WALK


def _is_new(graph: csr_array, source: int, target: int) -> bool:
    if max(source, target) >= graph.shape[0]:
        return True
    return bool(np.isinf(dijkstra(graph, indices=source, limit=WORTH_ADDING)[target]))


def _is_open(collision: CollisionMap, start: Point, end: Point, move: Move) -> bool:
    """A file made for another build of the map has links through walls."""
    height = max(start[2] + (STEP_HEIGHT if move == Move.JUMP else 1.0), end[2] + 1.0)
    top = above(start, height - start[2])
    return is_clear(collision, WALL, DUCKING, start, top) and is_clear(
        collision, WALL, DUCKING, top, (*end[:2], height)
    )


def _within(pos: Array, area: Area) -> Array:
    return np.asarray(((pos >= area.low) & (pos <= area.high)).all(axis=1))


def allowed_links(builder: GraphBuilder, hints: Hints) -> Array:
    """The links found, without those that lead into a forbidden area."""
    pos, links = found_nodes(builder)[0], found_links(builder)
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
