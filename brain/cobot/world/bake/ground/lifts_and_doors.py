"""Links through lifts, and through doors that a button opens.

A button and what it works are one fixed sequence of STAGED nodes, copies of those along the way, so
that the only route through the door is the one that presses the button first.
"""

import numpy as np
from scipy.sparse.csgraph import dijkstra

from cobot.world.atlas import ON_LADDER, STAGED
from cobot.world.bake.brush_entities import BUTTONS, Fixtures
from cobot.world.bake.ground.flood_fill import alight
from cobot.world.bake.ground.graph_builder import (
    FLAGS,
    GATE_BRUSH,
    MEETS,
    MOVE,
    NO_FLAGS,
    SOLIDS,
    SOURCE,
    TARGET,
    Web,
    add_link,
    add_node,
    arrival,
    found_links,
    found_nodes,
    graph_of,
    link_between,
    point_of,
)
from cobot.world.bake.ground.player_moves import LIFT, PRESS, WALK, above, is_clear
from cobot.world.bsp.reader import Bsp, Entity
from cobot.world.bsp.tracing import GATE, POINT, STANDING, SWING, WALL, Space, trace
from cobot.world.compiled import Array, Point
from cobot.world.rules import EYE_HEIGHT, RUN_SPEED

USE_RANGE = 50.0  # units from a player's middle to a button; the game allows 64
TOUCH_RANGE = 14.0
LIFT_BUTTON_RANGE = 130.0  # from the middle of a lift
FURTHEST_BUTTON = 2500.0  # units of running to a door that stays open
MAX_MACHINES = 64  # of each kind


def add_lifts(bsp: Bsp, fixtures: Fixtures, space: Space, web: Web) -> None:
    lifts = [
        (index, brush) for index, brush in enumerate(fixtures.brushes, 1) if fixtures.is_lift(brush.entity)
    ]
    for index, (lift, _, shift, _) in lifts[:MAX_MACHINES]:
        deck = _deck(space, web, index, bsp.box_of(lift) + shift)
        if deck < 0:
            continue
        start = point_of(web, deck)
        end = above(start, float(fixtures.travel(lift)[2]) + 1)
        causes = fixtures.causes(lift)
        if lift.name and all(cause.kind in BUTTONS for cause in causes):
            near = [each for each in causes if _gap(bsp.box_of(each), np.array(start)) < LIFT_BUTTON_RANGE]
            if not near or (button := _press(bsp, space, web, near[0])[1]) < 0:
                continue
            deck = add_node(web, start, NO_FLAGS | STAGED)
            add_link(web, button, deck, WALK)
        if is_clear(space, SOLIDS, STANDING, end, end) or end[2] < start[2]:
            top = add_node(web, end, NO_FLAGS | STAGED)
            if add_link(web, deck, top, LIFT) >= 0:
                alight(space, web, top)


def _deck(space: Space, web: Web, brush: int, box: Array) -> int:
    """The node in the middle of a lift's floor, which may be a cabin's."""
    x, y, _ = box.mean(axis=0).tolist()
    for z in np.linspace(box[0, 2], box[1, 2] + 2, 24).tolist():
        floor = trace(space, SOLIDS, STANDING, (x, y, z), (x, y, z - 64))
        if floor.brush == brush and floor.fraction >= 0:
            return arrival(space, web, (x, y, z))
    return -1


def _gap(box: Array, feet: Array) -> Array:
    middle = feet + np.array([0, 0, 36])
    gap: Array = np.linalg.norm(middle - np.clip(middle, box[0], box[1]), axis=-1)
    return gap


def _press(bsp: Bsp, space: Space, web: Web, button: Entity) -> tuple[int, int]:
    """The node to press a button from and a new one at the button, or -1 for both."""
    box = bsp.box_of(button)
    x, y, z = box.mean(axis=0).tolist()
    middle: Point = (x, y, z)
    pos, nodes = found_nodes(web)
    gaps = np.where(nodes[:, FLAGS] & (ON_LADDER | STAGED), np.inf, _gap(box, pos))
    near = np.flatnonzero(
        gaps < (USE_RANGE if button.kind in BUTTONS and not button.flagged(256) else TOUCH_RANGE)
    )
    for stand in near[np.argsort(gaps[near], kind="stable")].tolist():
        eye = above(point_of(web, stand), EYE_HEIGHT)
        hit = trace(space, WALL, POINT, eye, middle)
        if (1 - hit.fraction) * np.linalg.norm(np.subtract(eye, middle)) < 12:
            pressed = add_node(web, middle, NO_FLAGS | STAGED)
            add_link(web, stand, pressed, PRESS)
            return stand, pressed
    return -1, -1


def add_gates(bsp: Bsp, fixtures: Fixtures, space: Space, web: Web) -> None:
    worked: dict[int, tuple[Entity, list[int]]] = {}  # both leaves of a door open for one button
    for index, brush in enumerate(fixtures.brushes, 1):
        for cause in fixtures.causes(brush.entity) if brush.nature & GATE else ():
            if bsp.model_of(cause) and not cause.number("health"):
                worked.setdefault(id(cause), (cause, []))[1].append(index)
    for button, gates in list(worked.values())[:MAX_MACHINES]:
        stand, pressed = _press(bsp, space, web, button)
        if pressed < 0:
            continue
        door = fixtures.brushes[gates[0] - 1].entity
        stays = door.flagged(32) or door.number("wait") < 0
        reach = FURTHEST_BUTTON if stays else (door.number("wait") + 1.5) * RUN_SPEED
        before = stand
        for step, node in enumerate(path := _way_through(web, stand, gates, reach), 1):
            copy = node if step == len(path) else add_node(web, point_of(web, node), NO_FLAGS | STAGED)
            link = add_link(web, pressed, copy, int(web.links[link_between(web, before, node), MOVE]))
            if link < 0:
                break
            web.links[link, MEETS] = SWING * bool(web.links[link_between(web, before, node), MEETS])
            pressed, before = copy, node


def _way_through(web: Web, stand: int, gates: list[int], reach: float) -> list[int]:
    """The nodes after `stand` up to the first one clear of the door that is easier to get to by it."""
    links = found_links(web)
    shut = links[:, MEETS] & GATE > 0
    opened = shut & np.isin(links[:, GATE_BRUSH], gates)
    without = dijkstra(graph_of(web, links[~shut]), indices=stand)
    far, before = dijkstra(graph_of(web, links[~shut | opened]), indices=stand, return_predecessors=True)
    clear = np.ones(len(far), np.bool_)
    clear[links[opened, SOURCE]] = clear[links[opened, TARGET]] = False
    beyond = np.flatnonzero(clear & (far < reach) & (without > far + 200))
    path = [int(beyond[far[beyond].argmin()])] if len(beyond) else [stand]
    while path[-1] != stand:
        path.append(int(before[path[-1]]))
    return path[-2::-1] if len(path) > 1 else []
