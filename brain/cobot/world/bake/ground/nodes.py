"""The fine level of an atlas: surveys a map from its spawn points, and prices the links found."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from cobot.support.errors import CobotError
from cobot.wire.messages import Move, Team
from cobot.world.atlas import (
    AFLOAT,
    BREAKS,
    BRINK,
    DOOR,
    GRID,
    LOW,
    MAX_NODES,
    NO_HOSTAGES,
    ON_GRID,
    ON_LADDER,
    STAGED,
)
from cobot.world.bake.brush_entities import Fixtures, heading_of
from cobot.world.bake.ground.apply_hints import add_ways, allowed_links
from cobot.world.bake.ground.flood_fill import survey
from cobot.world.bake.ground.graph_builder import (
    DOUBTFUL,
    FLAGS,
    MEETS,
    MOVE,
    SOURCE,
    TARGET,
    TIGHT,
    Web,
    arrival,
    found_links,
    found_nodes,
    graph_of,
    is_full,
    make_web,
)
from cobot.world.bake.ground.ladders import add_ladders
from cobot.world.bake.ground.lifts_and_doors import add_gates, add_lifts
from cobot.world.bake.ground.margins import add_margins
from cobot.world.bake.ground.player_moves import HARMLESS_FALL, JUMP_HEIGHT, STEP, above, is_clear
from cobot.world.bsp.reader import Bsp
from cobot.world.bsp.tracing import GATE, LEAF, PANE, PORTAL, SHOVE, STANDING, SWING, WALL, Space, make_space
from cobot.world.compiled import Array
from cobot.world.importers.hints import Hints
from cobot.world.rules import RUN_SPEED

# What each move costs: a factor on its length, and units added.
MOVE_COSTS = {
    Move.WALK: (1.0, 0.0),
    Move.CROUCH: (4.0, 0.0),
    Move.JUMP: (1.0, 220.0),
    Move.DROP: (1.0, 50.0),
    Move.LADDER: (1.6, 20.0),
    Move.SWIM: (2.0, 0.0),
    Move.PRESS: (1.0, 900.0),
    Move.LIFT: (2.0, 700.0),
    Move.TELEPORT: (1.0, 30.0),
}
HINDRANCES = {
    PANE: 150.0,
    SWING: 70.0,
    SHOVE: 300.0,
    LEAF: 200.0,
    TIGHT: 450.0,
    DOUBTFUL: 2500.0,
}  # units a link
LEAP_COST = 5.0  # for each unit of a jump beyond the next node
FALL_COST = 24.0  # for each unit fallen beyond what is harmless
LANE_COST = 12.0  # units, for a step off the grid
MOUNT_COST = 170.0  # a team takes a ladder one at a time
BRINK_COST = 40.0
HIGH_JUMP_COST = 12.0  # for each unit above a jump with straight legs
HOSTAGE_DROP = 40.0  # the most that a hostage follows down
SPAWNS = {Team.T: ("info_player_deathmatch",), Team.CT: ("info_player_start", "info_vip_start")}


@dataclass(eq=False)
class Ground:
    """Nodes, and links in order of their source."""

    pos: Array
    flags: Array
    facing: Array
    source: Array
    target: Array
    move: Array
    link_flags: Array
    cost: Array
    spawns: dict[Team, Array]  # nodes

    def graph(self, links: Array | slice = np.s_[:]) -> csr_array:
        ends = (self.source[links], self.target[links])
        return csr_array((self.cost[links].astype(np.float64), ends), shape=(len(self.pos),) * 2)


def survey_map(bsp: Bsp, fixtures: Fixtures, hints: Hints) -> tuple[Space, Ground]:
    space = make_space(bsp, fixtures.brushes)
    web = make_web(space)
    spawns = {
        team: [
            node
            for spawn in bsp.all(*kinds)
            if (node := arrival(space, web, above(spawn.origin, -36.0))) >= 0
        ]
        for team, kinds in SPAWNS.items()
    }
    if not any(spawns.values()):
        raise CobotError("the map has no spawn point that a player could stand at")
    for index, brush in enumerate(fixtures.brushes, 1):
        if brush.nature & PORTAL and (destination := fixtures.destination(brush.entity)):
            web.exits[index] = arrival(space, web, destination.origin)
    facing = add_ladders(bsp, space, web)
    survey(space, web)
    add_lifts(bsp, fixtures, space, web)
    survey(space, web)
    add_gates(bsp, fixtures, space, web)
    add_ways(space, web, hints)
    add_margins(space, web)
    _doubt_headwinds(bsp, fixtures, web)
    if is_full(web):
        raise CobotError(f"the map is too large: it needs more than {MAX_NODES} nodes")
    return space, _trim(space, web, allowed_links(web, hints), facing, spawns)


def _doubt_headwinds(bsp: Bsp, fixtures: Fixtures, web: Web) -> None:
    """A strong push can only be gone along with."""
    links = found_links(web)
    shoved = np.flatnonzero(links[:, MEETS] & SHOVE)
    start, end = web.pos[links[shoved, SOURCE]], web.pos[links[shoved, TARGET]]
    for push in (brush.entity for brush in fixtures.brushes if brush.entity.kind == "trigger_push"):
        low, high = bsp.box_of(push) + np.array([[-32, -32, -72], [32, 32, 0]])
        inside = ((end > low) & (end < high)).all(axis=1)
        along = (end - start) @ heading_of(push) / np.maximum(np.linalg.norm(end - start, axis=1), 1)
        links[shoved[inside & (along < 0.5)], MEETS] |= DOUBTFUL
        if push.number("speed") > RUN_SPEED and not fixtures.lenient:
            links[shoved[inside & (along < -0.3)], MEETS] |= GATE  # which nothing opens


def _trim(
    space: Space, web: Web, links: Array, facing: dict[int, float], spawns: dict[Team, list[int]]
) -> Ground:
    """Keeps what can be reached from a spawn point, numbered so that neighbours lie together."""
    pos, nodes = found_nodes(web)
    count, flags = len(pos), nodes[:, FLAGS]
    links = links[links[:, MEETS] & GATE == 0]
    graph = graph_of(web, links)
    starts = [node for nodes in spawns.values() for node in nodes]
    kept = np.flatnonzero(np.isfinite(dijkstra(graph, indices=starts, min_only=True)))
    kept = kept[np.lexsort((*np.rint(pos[kept, 1::-1] / GRID).T, flags[kept] & ON_GRID))]
    number = np.full(count, -1, np.int32)
    number[kept] = np.arange(len(kept))
    links = links[number[links[:, SOURCE]] >= 0]
    links = links[np.lexsort((number[links[:, TARGET]], number[links[:, SOURCE]]))]
    yaws = np.zeros(count, np.float32)
    yaws[list(facing)] = list(facing.values())
    # Half a unit is all the precision that a bot can use, and stores in far fewer bytes.
    rounded = np.column_stack([np.round(pos[kept, :2] * 2) / 2, np.round(pos[kept, 2])])
    ground = Ground(
        pos=rounded.astype(np.float32),
        flags=flags[kept].astype(np.uint8),
        facing=yaws[kept],
        source=number[links[:, SOURCE]],
        target=number[links[:, TARGET]],
        move=links[:, MOVE].astype(np.uint8),
        link_flags=np.zeros(len(links), np.uint8),
        cost=np.zeros(len(links), np.float32),
        spawns={team: number[nodes] for team, nodes in spawns.items()},
    )
    _settle_moves(space, ground)
    links[ground.move != links[:, MOVE], MEETS] &= ~(TIGHT | DOUBTFUL)
    _price(ground, links[:, MEETS])
    return ground


def _settle_moves(space: Space, ground: Ground) -> None:
    source, target = ground.source.astype(np.int64), ground.target.astype(np.int64)
    count, move = len(ground.pos), ground.move
    # Steep stairs are a drop to the survey, but what can be walked up can be walked down.
    walks_back = np.isin(source * count + target, (target * count + source)[move == Move.WALK])
    move[(move == Move.DROP) & walks_back] = Move.WALK
    for link in np.flatnonzero((ground.flags[source] & (ON_LADDER | STAGED) > 0) & (move == Move.CROUCH)):
        x, y, z = ground.pos[target[link]].tolist()
        if is_clear(space, WALL, STANDING, (x, y, z + 2), (x, y, z + 2)):
            move[link] = Move.WALK


def _price(ground: Ground, natures: Array) -> None:
    step = ground.pos[ground.target] - ground.pos[ground.source]
    level, fall = np.hypot(step[:, 0], step[:, 1]), -step[:, 2]
    before, after, move = ground.flags[ground.source], ground.flags[ground.target], ground.move
    factor, extra = np.array([MOVE_COSTS[each] for each in Move])[move].T
    length = np.where(np.isin(move, (Move.LADDER, Move.LIFT, Move.SWIM)), np.hypot(level, fall), level)
    teleported = np.isin(ground.source, ground.target[move == Move.TELEPORT])
    cost = np.where(teleported, 0.0, length) * factor + extra
    cost += LEAP_COST * np.maximum(level - 48, 0) * (move == Move.JUMP)
    cost += HINDRANCES[DOUBTFUL] * ((move == Move.JUMP) & (level > 2.5 * GRID) & (fall < -STEP))  # up and far
    falls = np.isin(move, (Move.DROP, Move.JUMP)) & (after & AFLOAT == 0)
    cost += (0.3 * np.maximum(fall, 0) + FALL_COST * np.maximum(fall - HARMLESS_FALL, 0)) * falls
    cost += HIGH_JUMP_COST * np.maximum(-fall - JUMP_HEIGHT, 0) * (move == Move.JUMP)
    cost += BRINK_COST * (after & BRINK > 0) * np.where(falls, 4, 1)
    cost += LANE_COST * (after & ON_GRID == 0)
    # Getting on and off is easiest level with the floor, and from close by.
    cost += (MOUNT_COST + 2 * level + abs(fall)) * ((before ^ after) & ON_LADDER > 0)
    for nature, added in HINDRANCES.items():
        cost += added * (natures & nature > 0)
    ground.cost = np.maximum(np.round(cost), 1).astype(np.float32)
    followed = (move == Move.WALK) | ((move == Move.DROP) & (fall <= HOSTAGE_DROP + STEP))
    followed &= ((before | after) & (LOW | ON_LADDER | AFLOAT) == 0) & ~teleported
    ground.link_flags = (
        BREAKS * (natures & PANE > 0)
        | DOOR * (natures & (SWING | SHOVE | LEAF) > 0)
        | NO_HOSTAGES * ~followed
    ).astype(np.uint8)
