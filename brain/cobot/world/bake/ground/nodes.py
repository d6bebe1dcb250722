"""The fine level of an atlas: floods a map from its spawn points, and gives each link a cost."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from cobot.support.errors import CobotError
from cobot.wire.messages import Move, Team
from cobot.world.atlas import (
    BREAKS,
    DOOR,
    GATE,
    GRID,
    IN_WATER,
    LOW,
    MAX_NODES,
    NEAR_EDGE,
    NO_HOSTAGES,
    ON_GRID,
    ON_LADDER,
    SCRIPTED,
)
from cobot.world.bake.brush_entities import BrushEntities, heading_of
from cobot.world.bake.ground.apply_hints import add_hinted_links, allowed_links
from cobot.world.bake.ground.digging import add_digging
from cobot.world.bake.ground.flood_fill import flood_fill
from cobot.world.bake.ground.graph_builder import (
    FLAGS,
    MOVE,
    OBSTACLES,
    SOURCE,
    TARGET,
    TIGHT,
    UNRELIABLE,
    GraphBuilder,
    found_links,
    found_nodes,
    graph_of,
    is_full,
    make_builder,
)
from cobot.world.bake.ground.ladders import add_ladders
from cobot.world.bake.ground.lifts_and_doors import add_button_doors, add_lifts
from cobot.world.bake.ground.margins import add_margins
from cobot.world.bake.ground.player_moves import HARMLESS_FALL, JUMP_HEIGHT, is_clear
from cobot.world.bake.ground.starts import add_starts, standing_node
from cobot.world.bsp.reader import Bsp
from cobot.world.bsp.tracing import (
    AUTO_DOOR,
    BREAKABLE,
    BUTTON_DOOR,
    OPEN_DOOR,
    PUSH_OR_HURT,
    STANDING,
    WALL,
    CollisionMap,
    make_collision_map,
)
from cobot.world.compiled import Array
from cobot.world.importers.hints import Hints
from cobot.world.rules import RUN_SPEED, STEP_HEIGHT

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
OBSTACLE_COSTS = {
    BREAKABLE: 150.0,
    AUTO_DOOR: 70.0,
    BUTTON_DOOR: 800.0,  # without pressing its button, in the hope that it is open
    PUSH_OR_HURT: 300.0,
    OPEN_DOOR: 200.0,
    TIGHT: 450.0,
    UNRELIABLE: 2500.0,
}  # units a link
LONG_JUMP_COST = 5.0  # for each unit of a jump beyond the next node
FALL_COST = 24.0  # for each unit fallen beyond what is harmless
OFF_GRID_COST = 12.0  # units, for a step off the grid
DIVE_COST = 100.0  # for a step under water with no air above
MOUNT_COST = 170.0  # a team takes a ladder one at a time
NEAR_EDGE_COST = 40.0
HIGH_JUMP_COST = 12.0  # for each unit above a jump with straight legs
HOSTAGE_DROP = 40.0  # the most that a hostage follows down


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

    def reached_by(self, team: Team) -> Array:
        """Marks the nodes that a side can get to."""
        if not len(self.spawns[team]):
            return np.zeros(len(self.pos), np.bool_)
        far: Array = dijkstra(self.graph(), indices=self.spawns[team], min_only=True, unweighted=True)
        return far < np.inf


def find_ground(bsp: Bsp, brush_entities: BrushEntities, hints: Hints) -> tuple[CollisionMap, Ground]:
    collision = make_collision_map(bsp, brush_entities.brushes)
    builder = make_builder(collision)
    spawns = add_starts(bsp, brush_entities, collision, builder, hints)
    stands = [node for feet in hints.stands if (node := standing_node(collision, builder, feet)) >= 0]
    facing = add_ladders(bsp, collision, builder)
    flood_fill(collision, builder)
    add_lifts(bsp, brush_entities, collision, builder)
    flood_fill(collision, builder)
    add_button_doors(bsp, brush_entities, collision, builder)
    add_hinted_links(collision, builder, hints)
    add_margins(collision, builder)
    if brush_entities.lenient:
        add_digging(bsp, brush_entities, collision, builder)
    _penalise_pushes(bsp, brush_entities, builder)
    if is_full(builder):
        raise CobotError(f"the map is too large: it needs more than {MAX_NODES} nodes")
    links = allowed_links(builder, hints)
    if not brush_entities.lenient:
        links = links[links[:, OBSTACLES] & BUTTON_DOOR == 0]
    return collision, _trim(collision, builder, links, facing, spawns, stands)


def _penalise_pushes(bsp: Bsp, brush_entities: BrushEntities, builder: GraphBuilder) -> None:
    """Marks links that go across or against a strong trigger_push."""
    links = found_links(builder)
    pushed = np.flatnonzero(links[:, OBSTACLES] & PUSH_OR_HURT)
    start, end = builder.pos[links[pushed, SOURCE]], builder.pos[links[pushed, TARGET]]
    for push in (brush.entity for brush in brush_entities.brushes if brush.entity.kind == "trigger_push"):
        low, high = bsp.box_of(push) + np.array([[-32, -32, -72], [32, 32, 0]])
        inside = ((end > low) & (end < high)).all(axis=1)
        along = (end - start) @ heading_of(push) / np.maximum(np.linalg.norm(end - start, axis=1), 1)
        links[pushed[inside & (along < 0.5)], OBSTACLES] |= UNRELIABLE
        if push.number("speed") > RUN_SPEED and not brush_entities.lenient:
            links[pushed[inside & (along < -0.3)], OBSTACLES] |= (
                BUTTON_DOOR  # No button opens it, so the link is dropped.
            )


def _trim(
    collision: CollisionMap,
    builder: GraphBuilder,
    links: Array,
    facing: dict[int, float],
    spawns: dict[Team, list[int]],
    stands: list[int],
) -> Ground:
    """Keeps what can be reached from `spawns` or `stands`, numbered so that neighbours lie together."""
    pos, nodes = found_nodes(builder)
    count, flags = len(pos), nodes[:, FLAGS]
    graph = graph_of(builder, links)
    starts = [node for nodes in (*spawns.values(), stands) for node in nodes]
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
    _simplify_moves(collision, ground)
    links[ground.move != links[:, MOVE], OBSTACLES] &= ~(TIGHT | UNRELIABLE)
    _set_costs(ground, links[:, OBSTACLES])
    return ground


def _simplify_moves(collision: CollisionMap, ground: Ground) -> None:
    source, target = ground.source.astype(np.int64), ground.target.astype(np.int64)
    count, move = len(ground.pos), ground.move
    # The flood fill takes steep stairs for a drop, but what can be walked up can be walked down.
    walks_back = np.isin(source * count + target, (target * count + source)[move == Move.WALK])
    move[(move == Move.DROP) & walks_back] = Move.WALK
    for link in np.flatnonzero((ground.flags[source] & (ON_LADDER | SCRIPTED) > 0) & (move == Move.CROUCH)):
        x, y, z = ground.pos[target[link]].tolist()
        if is_clear(collision, WALL, STANDING, (x, y, z + 2), (x, y, z + 2)):
            move[link] = Move.WALK


def _set_costs(ground: Ground, effects: Array) -> None:
    step = ground.pos[ground.target] - ground.pos[ground.source]
    level, fall = np.hypot(step[:, 0], step[:, 1]), -step[:, 2]
    before, after, move = ground.flags[ground.source], ground.flags[ground.target], ground.move
    factor, extra = np.array([MOVE_COSTS[each] for each in Move])[move].T
    length = np.where(np.isin(move, (Move.LADDER, Move.LIFT, Move.SWIM)), np.hypot(level, fall), level)
    teleported = np.isin(ground.source, ground.target[move == Move.TELEPORT])
    cost = np.where(teleported, 0.0, length) * factor + extra
    cost += LONG_JUMP_COST * np.maximum(level - 48, 0) * (move == Move.JUMP)
    cost += OBSTACLE_COSTS[UNRELIABLE] * (
        (move == Move.JUMP) & (level > 2.5 * GRID) & (fall < -STEP_HEIGHT)
    )  # up and far
    falls = np.isin(move, (Move.DROP, Move.JUMP)) & (after & IN_WATER == 0)
    cost += (0.3 * np.maximum(fall, 0) + FALL_COST * np.maximum(fall - HARMLESS_FALL, 0)) * falls
    cost += HIGH_JUMP_COST * np.maximum(-fall - JUMP_HEIGHT, 0) * (move == Move.JUMP)
    cost += NEAR_EDGE_COST * (after & NEAR_EDGE > 0) * np.where(falls, 4, 1)
    cost += DIVE_COST * (after & (LOW | IN_WATER) == LOW | IN_WATER)
    cost += OFF_GRID_COST * (after & ON_GRID == 0)
    # Getting on and off is easiest level with the floor, and from close by.
    cost += (MOUNT_COST + 2 * level + abs(fall)) * ((before ^ after) & ON_LADDER > 0)
    turns = np.cos(np.radians(ground.facing[ground.source] - ground.facing[ground.target])) < 0.7
    cost += MOUNT_COST * (turns & (before & after & ON_LADDER > 0))  # to another ladder
    for effect, added in OBSTACLE_COSTS.items():
        cost += added * (effects & effect > 0)
    ground.cost = np.maximum(np.round(cost), 1).astype(np.float32)
    followed = (move == Move.WALK) | ((move == Move.DROP) & (fall <= HOSTAGE_DROP + STEP_HEIGHT))
    followed &= ((before | after) & (LOW | ON_LADDER | IN_WATER) == 0) & ~teleported
    ground.link_flags = (
        BREAKS * (effects & BREAKABLE > 0)
        | DOOR * (effects & (AUTO_DOOR | BUTTON_DOOR | PUSH_OR_HURT | OPEN_DOOR) > 0)
        | GATE * (effects & BUTTON_DOOR > 0)
        | NO_HOSTAGES * ~followed
    ).astype(np.uint8)
