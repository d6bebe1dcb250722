"""Traces points and players through a map, as the engine does.

The method is Quake's: the player's box is folded into the trees, so that he is traced as a point,
and a segment is split at each plane that it crosses, near part first. We keep our own stack, and
measure every split along the whole segment.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cobot.world.bsp.reader import EMPTY, MAX_DEPTH, SOLID, WATER, Bsp, Entity
from cobot.world.compiled import Array, Point, inner, lean, plain

POINT, STANDING, DUCKING = plain(0), plain(1), plain(3)  # hulls
WORLD = plain(0)
HALF_WIDTH = 16.0
HALF_HEIGHT = (0.0, 36.0, 32.0, 18.0)  # by hull
BACK_OFF = 1 / 32  # units that a trace stops short of what it hits

# What a brush is to a player: the bits of a trace's mask. The world is a WALL.
WALL = plain(1)
PANE = plain(2)  # can be shot away
GATE = plain(4)  # a door that a button opens
SWING = plain(8)  # a door that opens for whoever comes
HARM = plain(16)
PORTAL = plain(32)
POOL = plain(64)
SHOVE = plain(128)  # pushes or stings: passable, but better avoided
OPAQUE = plain(256)
LEAF = plain(512)  # where a swinging door stands when it is open


class Brush(NamedTuple):
    entity: Entity
    nature: int
    shift: Point = (0.0, 0.0, 0.0)  # from where it was built to where it is at the start of a round
    turn: float = 0.0  # degrees


class Space(NamedTuple):
    """The world and some brushes; brush 0 is the world. One thread may use it at a time."""

    planes: Array
    children: Array
    brushes: Array  # (B, 5): the four hulls' roots, and the nature
    frames: Array  # (B, 11): lowest corner, highest corner, origin, and the yaw's cosine and sine
    stack: Array


class Hit(NamedTuple):
    fraction: float  # 1 when nothing was hit, and -1 when the start is inside something
    normal: Point
    brush: int


def make_space(bsp: Bsp, brushes: Sequence[Brush]) -> Space:
    roots = [[*bsp.heads[0], WALL | OPAQUE]]
    frames = [[*[-np.inf] * 3, *[np.inf] * 3, 0.0, 0.0, 0.0, 1.0, 0.0]]
    for entity, nature, shift, turn in brushes:
        model, origin = bsp.model_of(entity), np.add(entity.origin, shift)
        box, yaw = bsp.boxes[model].copy(), np.radians(_yaw_of(entity) + turn)
        if yaw:
            box[:, :2] = np.hypot(*abs(box[:, :2]).max(axis=0)) * np.array([[-1], [1]])
        roots.append([*bsp.heads[model], nature])
        frames.append([*(box[0] + origin - 2), *(box[1] + origin + 2), *origin, np.cos(yaw), np.sin(yaw)])
    stack = np.empty((MAX_DEPTH + 1, 3))
    return Space(bsp.planes, bsp.children, np.array(roots, np.int32), np.array(frames), stack)


def _yaw_of(entity: Entity) -> float:
    """Most brushes take their angles as a direction to move or to throw splinters in; these turn."""
    turns = entity.kind in ("func_door_rotating", "func_rotating", "func_vehicle", "func_tank")
    return entity.vector("angles")[1] if turns else 0.0


@inner
def _local(space: Space, brush: int, point: Point, lift: float) -> Point:
    frame = space.frames
    x, y = point[0] - frame[brush, 6], point[1] - frame[brush, 7]
    cos, sin = frame[brush, 9], frame[brush, 10]
    return x * cos + y * sin, y * cos - x * sin, point[2] + lift - frame[brush, 8]


@inner
def _side(planes: Array, node: int, at: Point) -> float:
    side: float = planes[node, 0] * at[0] + planes[node, 1] * at[1] + planes[node, 2] * at[2]
    return side - float(planes[node, 3])


@inner
def contents(space: Space, brush: int, hull: int, feet: Point) -> int:
    at, node = _local(space, brush, feet, HALF_HEIGHT[hull]), space.brushes[brush, hull]
    while node >= 0:
        node = space.children[node, 0 if _side(space.planes, node, at) >= 0 else 1]
    return int(node)


@inner
def _enter(space: Space, root: int, a: Point, b: Point) -> tuple[float, int]:
    """How far from a to b the first solid of one tree begins, and the node whose plane that is."""
    planes, children, stack = space.planes, space.children, space.stack
    node, plane, near, far, depth = int(root), -1, 0.0, 1.0, 0
    while True:
        while node >= 0:
            from_a, from_b = _side(planes, node, a), _side(planes, node, b)
            behind = 0 if from_a >= 0 else 1
            if (from_a >= 0) != (from_b >= 0):
                split = from_a / (from_a - from_b)
                if split <= near and plane >= 0:
                    behind = 1 - behind
                elif split < far or split == far == 1.0:  # Ending exactly on a plane can be ending inside.
                    stack[depth, 0], stack[depth, 1], stack[depth, 2] = node, far, 1 - behind
                    depth, far = depth + 1, split
            node = children[node, behind]
        if node == SOLID and (far - near > 1e-7 or plane < 0 or not depth):
            return near, int(plane)
        if not depth:
            return 2.0, -1
        depth -= 1
        plane, near, far = int(stack[depth, 0]), far, stack[depth, 1]
        node = children[plane, int(stack[depth, 2])]


@inner
def overlaps(space: Space, brush: int, hull: int, a: Point, b: Point) -> bool:
    """Whether a brush's bounds meet those of a move."""
    frame, wide = space.frames, HALF_WIDTH if hull else 0.0
    return bool(
        min(a[0], b[0]) - wide <= frame[brush, 3]
        and max(a[0], b[0]) + wide >= frame[brush, 0]
        and min(a[1], b[1]) - wide <= frame[brush, 4]
        and max(a[1], b[1]) + wide >= frame[brush, 1]
        and min(a[2], b[2]) <= frame[brush, 5]
        and max(a[2], b[2]) + 2 * HALF_HEIGHT[hull] >= frame[brush, 2]
    )


@lean
def trace_brush(space: Space, brush: int, hull: int, start: Point, end: Point) -> Hit:
    a, b = _local(space, brush, start, HALF_HEIGHT[hull]), _local(space, brush, end, HALF_HEIGHT[hull])
    fraction, plane = _enter(space, space.brushes[brush, hull], a, b)
    if fraction > 1.0:
        return Hit(1.0, (0.0, 0.0, 0.0), -1)
    if plane < 0:
        return Hit(-1.0, (0.0, 0.0, 0.0), brush)
    from_a, from_b = _side(space.planes, plane, a), _side(space.planes, plane, b)
    sign, cos, sin = 1.0 if from_a >= 0 else -1.0, space.frames[brush, 9], space.frames[brush, 10]
    x, y, z = sign * space.planes[plane, 0], sign * space.planes[plane, 1], sign * space.planes[plane, 2]
    fraction = max(fraction - BACK_OFF / abs(from_a - from_b), 0.0)
    return Hit(fraction, (x * cos - y * sin, y * cos + x * sin, z), brush)


@lean
def trace(space: Space, mask: int, hull: int, start: Point, end: Point) -> Hit:
    """Moves a player's feet, or a point, until it meets a brush whose nature is in `mask`."""
    first = Hit(1.0, (0.0, 0.0, 0.0), -1)
    stop = end
    for brush in range(len(space.brushes)):
        if space.brushes[brush, 4] & mask and overlaps(space, brush, hull, start, stop):
            hit = trace_brush(space, brush, hull, start, end)
            if hit.fraction < first.fraction:
                first, stop = hit, along(start, end, hit.fraction)
    return first


@inner
def along(start: Point, end: Point, fraction: float) -> Point:
    part = max(fraction, 0.0)
    x, y, z = start
    return x + (end[0] - x) * part, y + (end[1] - y) * part, z + (end[2] - z) * part


@inner
def liquid_at(space: Space, point: Point) -> int:
    """The contents at a point, counting pools that are entities."""
    for brush in range(1, len(space.brushes)):
        pool = space.brushes[brush, 4] & POOL and overlaps(space, brush, POINT, point, point)
        if pool and contents(space, brush, POINT, point) != EMPTY:
            return WATER
    return contents(space, WORLD, POINT, point)
