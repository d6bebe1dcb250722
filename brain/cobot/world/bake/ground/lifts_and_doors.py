"""Links through lifts, and through doors that a button opens.

The way from a button through its door is a chain of SCRIPTED nodes, which are copies of the ordinary nodes
there. So the only route through the door is the one that presses the button first.
"""

import numpy as np
from scipy.sparse.csgraph import dijkstra

from cobot.world.atlas import ON_LADDER, SCRIPTED
from cobot.world.bake.brush_entities import BUTTONS, BrushEntities
from cobot.world.bake.ground.flood_fill import link_to_floors
from cobot.world.bake.ground.graph_builder import (
    DOOR_BRUSH,
    FLAGS,
    MOVE,
    NO_FLAGS,
    OBSTACLES,
    SOLIDS,
    SOURCE,
    TARGET,
    GraphBuilder,
    add_link,
    add_node,
    found_links,
    found_nodes,
    graph_of,
    landing_node,
    link_between,
    point_of,
)
from cobot.world.bake.ground.player_moves import LIFT, PRESS, WALK, above, is_clear
from cobot.world.bsp.reader import Bsp, Entity
from cobot.world.bsp.tracing import AUTO_DOOR, BUTTON_DOOR, POINT, STANDING, WALL, CollisionMap, trace
from cobot.world.compiled import Array, Point
from cobot.world.rules import EYE_HEIGHT, RUN_SPEED

USE_RANGE = 50.0  # units from a player's middle to a button; the game allows 64
TOUCH_RANGE = 14.0
LIFT_BUTTON_RANGE = 130.0  # from the middle of a lift
FURTHEST_BUTTON = 2500.0  # units of running to a door that stays open
MAX_LIFTS_OR_DOORS = 64  # of each kind


def add_lifts(
    bsp: Bsp, brush_entities: BrushEntities, collision: CollisionMap, builder: GraphBuilder
) -> None:
    lifts = [
        (index, brush)
        for index, brush in enumerate(brush_entities.brushes, 1)
        if brush_entities.is_lift(brush.entity)
    ]
    for index, (lift, _, shift, _) in lifts[:MAX_LIFTS_OR_DOORS]:
        platform = _platform_node(collision, builder, index, bsp.box_of(lift) + shift)
        if platform < 0:
            continue
        start = point_of(builder, platform)
        end = above(start, float(brush_entities.travel(lift)[2]) + 1)
        activators = brush_entities.activators(lift)
        if lift.name and all(activator.kind in BUTTONS for activator in activators):
            near = [
                each for each in activators if _gap(bsp.box_of(each), np.array(start)) < LIFT_BUTTON_RANGE
            ]
            if not near or (button := _press(bsp, collision, builder, near[0])[1]) < 0:
                continue
            platform = add_node(builder, start, NO_FLAGS | SCRIPTED)
            add_link(builder, button, platform, WALK)
        if is_clear(collision, SOLIDS, STANDING, end, end) or end[2] < start[2]:
            top = add_node(builder, end, NO_FLAGS | SCRIPTED)
            if add_link(builder, platform, top, LIFT) >= 0:
                link_to_floors(collision, builder, top)


def _platform_node(collision: CollisionMap, builder: GraphBuilder, brush: int, box: Array) -> int:
    """The node in the middle of a lift's floor, which may be a cabin's."""
    x, y, _ = box.mean(axis=0).tolist()
    for z in np.linspace(box[0, 2], box[1, 2] + 2, 24).tolist():
        floor = trace(collision, SOLIDS, STANDING, (x, y, z), (x, y, z - 64))
        if floor.brush == brush and floor.fraction >= 0:
            return landing_node(collision, builder, (x, y, z))
    return -1


def _gap(box: Array, feet: Array) -> Array:
    middle = feet + np.array([0, 0, 36])
    gap: Array = np.linalg.norm(middle - np.clip(middle, box[0], box[1]), axis=-1)
    return gap


def _press(bsp: Bsp, collision: CollisionMap, builder: GraphBuilder, button: Entity) -> tuple[int, int]:
    """The node to press a button from and a new one at the button, or -1 for both."""
    box = bsp.box_of(button)
    x, y, z = box.mean(axis=0).tolist()
    middle: Point = (x, y, z)
    pos, nodes = found_nodes(builder)
    gaps = np.where(nodes[:, FLAGS] & (ON_LADDER | SCRIPTED), np.inf, _gap(box, pos))
    near = np.flatnonzero(
        gaps < (USE_RANGE if button.kind in BUTTONS and not button.flagged(256) else TOUCH_RANGE)
    )
    for stand in near[np.argsort(gaps[near], kind="stable")].tolist():
        eye = above(point_of(builder, stand), EYE_HEIGHT)
        hit = trace(collision, WALL, POINT, eye, middle)
        if (1 - hit.fraction) * np.linalg.norm(np.subtract(eye, middle)) < 12:
            pressed = add_node(builder, middle, NO_FLAGS | SCRIPTED)
            add_link(builder, stand, pressed, PRESS)
            return stand, pressed
    return -1, -1


def add_button_doors(
    bsp: Bsp, brush_entities: BrushEntities, collision: CollisionMap, builder: GraphBuilder
) -> None:
    worked: dict[int, tuple[Entity, list[int]]] = {}  # both halves of a door open for one button
    for index, brush in enumerate(brush_entities.brushes, 1):
        for activator in brush_entities.activators(brush.entity) if brush.effect & BUTTON_DOOR else ():
            if bsp.model_of(activator) and not activator.number("health"):
                worked.setdefault(id(activator), (activator, []))[1].append(index)
    for button, doors in list(worked.values())[:MAX_LIFTS_OR_DOORS]:
        stand, pressed = _press(bsp, collision, builder, button)
        if pressed < 0:
            continue
        door = brush_entities.brushes[doors[0] - 1].entity
        stays = door.flagged(32) or door.number("wait") < 0
        reach = FURTHEST_BUTTON if stays else (door.number("wait") + 1.5) * RUN_SPEED
        before = stand
        for step, node in enumerate(path := _way_through(builder, stand, doors, reach), 1):
            copy = (
                node if step == len(path) else add_node(builder, point_of(builder, node), NO_FLAGS | SCRIPTED)
            )
            link = add_link(
                builder, pressed, copy, int(builder.links[link_between(builder, before, node), MOVE])
            )
            if link < 0:
                break
            builder.links[link, OBSTACLES] = AUTO_DOOR * bool(
                builder.links[link_between(builder, before, node), OBSTACLES]
            )
            pressed, before = copy, node


def _way_through(builder: GraphBuilder, stand: int, doors: list[int], reach: float) -> list[int]:
    """The path from `stand` to the nearest node beyond the door: one that the open door is a shortcut to."""
    links = found_links(builder)
    shut = links[:, OBSTACLES] & BUTTON_DOOR > 0
    opened = shut & np.isin(links[:, DOOR_BRUSH], doors)
    without = dijkstra(graph_of(builder, links[~shut]), indices=stand)
    far, before = dijkstra(graph_of(builder, links[~shut | opened]), indices=stand, return_predecessors=True)
    clear = np.ones(len(far), np.bool_)
    clear[links[opened, SOURCE]] = clear[links[opened, TARGET]] = False
    beyond = np.flatnonzero(clear & (far < reach) & (without > far + 200))
    path = [int(beyond[far[beyond].argmin()])] if len(beyond) else [stand]
    while path[-1] != stand:
        path.append(int(before[path[-1]]))
    return path[-2::-1] if len(path) > 1 else []
