"""The nodes that a flood starts from: where players come to rest after a spawn or a teleport."""

from math import dist

from cobot.support.errors import CobotError
from cobot.wire.messages import Team
from cobot.world.bake.brush_entities import BrushEntities
from cobot.world.bake.ground.graph_builder import SOLIDS, GraphBuilder, landing_node, point_of
from cobot.world.bake.ground.player_moves import above, land
from cobot.world.bsp.reader import Bsp
from cobot.world.bsp.tracing import STANDING, TELEPORTER, CollisionMap, trace
from cobot.world.compiled import Point
from cobot.world.importers.hints import Hints

SPAWNS = {Team.T: ("info_player_deathmatch",), Team.CT: ("info_player_start", "info_vip_start")}
MOST_TELEPORTS = 8  # in a row
SAME_PLACE = 40.0  # units between where a player was seen and the floor found there


def add_starts(
    bsp: Bsp, brush_entities: BrushEntities, collision: CollisionMap, builder: GraphBuilder, hints: Hints
) -> dict[Team, list[int]]:
    """Sets each teleport's exit too. Returns each side's spawn nodes."""

    def arrival_node(feet: Point) -> int:
        for _ in range(MOST_TELEPORTS):
            start = above(feet, 1.0)
            brush = trace(collision, TELEPORTER, STANDING, start, land(collision, SOLIDS, start)[1]).brush
            if brush < 0 or not (to := brush_entities.destination(brush_entities.brushes[brush - 1].entity)):
                break
            feet = to.origin
        return landing_node(collision, builder, feet)

    spawns = {
        team: [node for spawn in bsp.all(*kinds) if (node := arrival_node(above(spawn.origin, -36.0))) >= 0]
        for team, kinds in SPAWNS.items()
    }
    for team, feet in hints.starts:
        if team in spawns and (node := standing_node(collision, builder, feet)) >= 0:
            spawns[team].append(node)
    if not any(spawns.values()):
        raise CobotError("the map has no spawn point that a player could stand at")
    for index, brush in enumerate(brush_entities.brushes, 1):
        if brush.effect & TELEPORTER and (destination := brush_entities.destination(brush.entity)):
            builder.exits[index] = arrival_node(destination.origin)
    return spawns


def standing_node(collision: CollisionMap, builder: GraphBuilder, feet: Point) -> int:
    """The node where a player was seen, or -1 if the map has no floor there, as when he flew or rode."""
    node = landing_node(collision, builder, feet)
    return node if node >= 0 and dist(point_of(builder, node), feet) < SAME_PLACE else -1
