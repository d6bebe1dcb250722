"""Traces points and players through a map, as the engine does.

The method is Quake's. A map has a tree, or *hull*, for each size of player, whose walls are already moved
outward by that size, so a player can be traced as a point. The segment is split at each plane that it
crosses, and the near part is followed first. We depart from Quake in keeping our own stack, and in measuring
every split as a fraction of the whole segment.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cobot.world.bsp.reader import EMPTY, MAX_DEPTH, SOLID, WATER, Bsp, Entity
from cobot.world.compiled import Array, Point, compiled_helper, compiled_without_allocation, int64_constant

POINT, STANDING, DUCKING = int64_constant(0), int64_constant(1), int64_constant(3)  # hulls
WORLD = int64_constant(0)
HALF_WIDTH = 16.0
HALF_HEIGHT = (0.0, 36.0, 32.0, 18.0)  # by hull
CELL, CELLS = 256.0, 32  # brushes are listed by squares of so many units, which wrap round after so many
SHORT_MOVE = 64.0  # units along each level axis, for a move that can meet only its first square's brushes
BACK_OFF = 1 / 32  # units that a trace stops short of what it hits

# A brush's effect on a player. A trace's mask says which of these bits stop it. The world is a WALL.
WALL = int64_constant(1)
BREAKABLE = int64_constant(2)  # can be shot away
BUTTON_DOOR = int64_constant(4)  # a door that a button opens
AUTO_DOOR = int64_constant(8)  # a door that opens for whoever comes
HAZARD = int64_constant(16)
TELEPORTER = int64_constant(32)
WATER_BRUSH = int64_constant(64)
PUSH_OR_HURT = int64_constant(128)  # pushes or does slight damage: passable, but better avoided
OPAQUE = int64_constant(256)
OPEN_DOOR = int64_constant(512)  # where a swinging door stands when it is open


class Brush(NamedTuple):
    entity: Entity
    effect: int
    shift: Point = (0.0, 0.0, 0.0)  # from where it was built to where it is at the start of a round
    turn: float = 0.0  # degrees


class CollisionMap(NamedTuple):
    """What a trace can hit: the world, as brush 0, and some brush entities. For one thread at a time."""

    planes: Array
    children: Array
    brushes: Array  # (B, 5): the four hulls' roots, and the effect
    frames: Array  # (B, 11): lowest corner, highest corner, origin, and the yaw's cosine and sine
    nearby: Array  # where each square's list of brushes starts, then that of all brushes, then the lists
    stack: Array


class Hit(NamedTuple):
    fraction: float  # 1 when nothing was hit, and -1 when the start is inside something
    normal: Point
    brush: int


def make_collision_map(bsp: Bsp, brushes: Sequence[Brush]) -> CollisionMap:
    roots = [[*bsp.heads[0], WALL | OPAQUE]]
    frames = [[*[-np.inf] * 3, *[np.inf] * 3, 0.0, 0.0, 0.0, 1.0, 0.0]]
    for entity, effect, shift, turn in brushes:
        model, origin = bsp.model_of(entity), np.add(entity.origin, shift)
        box, yaw = bsp.boxes[model].copy(), np.radians(_yaw_of(entity) + turn)
        if yaw:
            box[:, :2] = np.hypot(*abs(box[:, :2]).max(axis=0)) * np.array([[-1], [1]])
        roots.append([*bsp.heads[model], effect])
        frames.append([*(box[0] + origin - 2), *(box[1] + origin + 2), *origin, np.cos(yaw), np.sin(yaw)])
    stack, bounds = np.empty((MAX_DEPTH + 1, 3)), np.array(frames)
    return CollisionMap(bsp.planes, bsp.children, np.array(roots, np.int32), bounds, _nearby(bounds), stack)


def _nearby(frames: Array) -> Array:
    reach = SHORT_MOVE + HALF_WIDTH
    first = np.floor(np.maximum(frames[:, 0:2] - reach, -1e9) / CELL)
    last = np.floor(np.minimum(frames[:, 3:5] + reach, 1e9) / CELL)
    covers = (np.arange(CELLS)[:, None, None] - first) % CELLS <= last - first
    in_square = (covers[:, None, :, 0] & covers[None, :, :, 1]).reshape(CELLS * CELLS, -1)
    lists = np.vstack([in_square, np.ones(len(frames), np.bool_)])
    starts = len(lists) + 1 + np.cumsum([0, *lists.sum(axis=1)])
    return np.concatenate([starts, lists.nonzero()[1]])


@compiled_helper
def _brushes_near(collision: CollisionMap, a: Point, b: Point) -> tuple[int, int]:
    """The part of `nearby` that lists every brush which a move could meet."""
    square = CELLS * CELLS
    if max(abs(a[0] - b[0]), abs(a[1] - b[1])) <= SHORT_MOVE:
        square = math.floor(a[0] / CELL) % CELLS * CELLS + math.floor(a[1] / CELL) % CELLS
    return collision.nearby[square], collision.nearby[square + 1]


def _yaw_of(entity: Entity) -> float:
    """Only some kinds are rotated by their angles. In the rest, they are a direction to move or break in."""
    turns = entity.kind in ("func_door_rotating", "func_rotating", "func_tank")
    return entity.vector("angles")[1] if turns else 0.0


@compiled_helper
def _local(collision: CollisionMap, brush: int, point: Point, lift: float) -> Point:
    frame = collision.frames
    x, y = point[0] - frame[brush, 6], point[1] - frame[brush, 7]
    cos, sin = frame[brush, 9], frame[brush, 10]
    return x * cos + y * sin, y * cos - x * sin, point[2] + lift - frame[brush, 8]


@compiled_helper
def _side(planes: Array, node: int, at: Point) -> float:
    side: float = planes[node, 0] * at[0] + planes[node, 1] * at[1] + planes[node, 2] * at[2]
    return side - float(planes[node, 3])


@compiled_helper
def contents(collision: CollisionMap, brush: int, hull: int, feet: Point) -> int:
    at, node = _local(collision, brush, feet, HALF_HEIGHT[hull]), collision.brushes[brush, hull]
    while node >= 0:
        node = collision.children[node, 0 if _side(collision.planes, node, at) >= 0 else 1]
    return int(node)


@compiled_helper
def _enter(collision: CollisionMap, root: int, a: Point, b: Point, solid: bool) -> tuple[float, int]:
    """How far from a to b a tree's first solid, or else open, part begins, and the node with that plane."""
    planes, children, stack = collision.planes, collision.children, collision.stack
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
        if (node == SOLID) == solid and (far - near > 1e-7 or plane < 0 or not depth):
            return near, int(plane)
        if not depth:
            return 2.0, -1
        depth -= 1
        plane, near, far = int(stack[depth, 0]), far, stack[depth, 1]
        node = children[plane, int(stack[depth, 2])]


@compiled_helper
def solid_share(collision: CollisionMap, hull: int, start: Point, end: Point) -> float:
    """How much of a line lies in the world's walls before it first leaves them; over 1 if it never does."""
    a, b = (
        _local(collision, WORLD, start, HALF_HEIGHT[hull]),
        _local(collision, WORLD, end, HALF_HEIGHT[hull]),
    )
    return _enter(collision, collision.brushes[WORLD, hull], a, b, False)[0]


@compiled_helper
def overlaps(collision: CollisionMap, brush: int, hull: int, a: Point, b: Point) -> bool:
    """Whether a brush's bounds meet those of a move."""
    frame, wide = collision.frames, HALF_WIDTH if hull else 0.0
    return bool(
        min(a[0], b[0]) - wide <= frame[brush, 3]
        and max(a[0], b[0]) + wide >= frame[brush, 0]
        and min(a[1], b[1]) - wide <= frame[brush, 4]
        and max(a[1], b[1]) + wide >= frame[brush, 1]
        and min(a[2], b[2]) <= frame[brush, 5]
        and max(a[2], b[2]) + 2 * HALF_HEIGHT[hull] >= frame[brush, 2]
    )


@compiled_without_allocation
def trace_brush(collision: CollisionMap, brush: int, hull: int, start: Point, end: Point) -> Hit:
    a, b = (
        _local(collision, brush, start, HALF_HEIGHT[hull]),
        _local(collision, brush, end, HALF_HEIGHT[hull]),
    )
    fraction, plane = _enter(collision, collision.brushes[brush, hull], a, b, True)
    if fraction > 1.0:
        return Hit(1.0, (0.0, 0.0, 0.0), -1)
    if plane < 0:
        return Hit(-1.0, (0.0, 0.0, 0.0), brush)
    from_a, from_b = _side(collision.planes, plane, a), _side(collision.planes, plane, b)
    sign, cos, sin = 1.0 if from_a >= 0 else -1.0, collision.frames[brush, 9], collision.frames[brush, 10]
    x, y, z = (
        sign * collision.planes[plane, 0],
        sign * collision.planes[plane, 1],
        sign * collision.planes[plane, 2],
    )
    fraction = max(fraction - BACK_OFF / abs(from_a - from_b), 0.0)
    return Hit(fraction, (x * cos - y * sin, y * cos + x * sin, z), brush)


@compiled_without_allocation
def trace(collision: CollisionMap, mask: int, hull: int, start: Point, end: Point) -> Hit:
    """Moves a player's feet, or a point, until it meets a brush whose effect is in `mask`."""
    first = Hit(1.0, (0.0, 0.0, 0.0), -1)
    stop = end
    begins, ends = _brushes_near(collision, start, end)
    for listed in range(begins, ends):
        brush = collision.nearby[listed]
        if collision.brushes[brush, 4] & mask and overlaps(collision, brush, hull, start, stop):
            hit = trace_brush(collision, brush, hull, start, end)
            if hit.fraction < first.fraction:
                first, stop = hit, along(start, end, hit.fraction)
    return first


@compiled_helper
def along(start: Point, end: Point, fraction: float) -> Point:
    part = max(fraction, 0.0)
    x, y, z = start
    return x + (end[0] - x) * part, y + (end[1] - y) * part, z + (end[2] - z) * part


@compiled_helper
def liquid_at(collision: CollisionMap, point: Point) -> int:
    """The contents at a point. Water that is a brush entity counts too."""
    begins, ends = _brushes_near(collision, point, point)
    for listed in range(begins, ends):
        brush = collision.nearby[listed]
        pool = collision.brushes[brush, 4] & WATER_BRUSH and overlaps(collision, brush, POINT, point, point)
        if pool and contents(collision, brush, POINT, point) != EMPTY:
            return WATER
    return contents(collision, WORLD, POINT, point)
