"""Tries a player's moves in a map: walking, crouching, dropping, jumping and swimming.

Stepping follows the engine's rule (go level, or up a step, along and down, whichever gets further),
but in long increments and with no sliding along walls, so that every link is a straight line.
"""

import math

from cobot.wire.messages import Move
from cobot.world.atlas import GRID
from cobot.world.bsp.reader import LAVA, SLIME, WATER
from cobot.world.bsp.tracing import DUCKING, STANDING, CollisionMap, along, liquid_at, trace
from cobot.world.compiled import Point, compiled_helper, compiled_without_allocation, int64_constant
from cobot.world.rules import STEP_HEIGHT

WALK, CROUCH, JUMP, DROP, LADDER, SWIM, PRESS, LIFT, TELEPORT = (int64_constant(move) for move in Move)
NO_WAY = int64_constant(-1)
ARRIVED, BLOCKED, EDGE = 0, 1, 2  # how `walk_towards` ends

WALK_INCREMENT = 16.0
FIRST_COMMAND_DISTANCE = 4.0  # units that a player gets in one command, from a standstill at a steep slope
STEEPEST = 0.7  # the least upward part of a walkable floor's normal
JUMP_SPEED = 268.0
GRAVITY = 800.0
JUMP_HEIGHT = 44.0
DUCK_JUMP_HEIGHT = 60.0  # the game allows 63, but less just after a landing
HARMLESS_FALL = 156.0
LONGEST_FALL = 300.0  # costs about half a player's health
LONGEST_DIVE = 1024.0  # into deep water
SWIM_DEPTH = 40.0  # how far below the surface a swimmer's feet are
RUN_UP_SPEED = 190.0  # what a run-up can be counted on for
_JUMP_HEIGHTS = (DUCK_JUMP_HEIGHT, 54.0, 48.0, 42.0, 36.0, 30.0, 24.0)
_SWIM_HEIGHTS = (
    0.0,
    STEP_HEIGHT,
    40.0,
    DUCK_JUMP_HEIGHT,
    -24.0,
    -48.0,
    -72.0,
    -96.0,
    -128.0,
    -160.0,
    -200.0,
    -256.0,
)


@compiled_helper
def above(point: Point, height: float) -> Point:
    return point[0], point[1], point[2] + height


@compiled_helper
def slide(collision: CollisionMap, mask: int, hull: int, start: Point, end: Point) -> Point:
    return along(start, end, trace(collision, mask, hull, start, end).fraction)


@compiled_without_allocation
def is_clear(collision: CollisionMap, mask: int, hull: int, start: Point, end: Point) -> bool:
    return trace(collision, mask, hull, start, end).fraction == 1.0


@compiled_helper
def fit(collision: CollisionMap, mask: int, hull: int, feet: Point) -> tuple[bool, Point]:
    """Map compilers round slopes differently for each hull, so one may need lifting where another stood."""
    for lift in (0.0, 3.0, 12.0):
        if is_clear(collision, mask, hull, above(feet, lift), above(feet, lift)):
            return True, slide(collision, mask, hull, above(feet, lift), feet) if lift else feet
    return False, feet


@compiled_helper
def walk_towards(
    collision: CollisionMap, mask: int, hull: int, start: Point, x: float, y: float
) -> tuple[int, Point]:
    """Walks straight towards (x, y). At an EDGE the point is the first one in the air."""
    fits, here = fit(collision, mask, hull, start)
    for _ in range(48 if fits else 0):
        left = math.hypot(x - here[0], y - here[1])
        if left < 1e-4:
            return ARRIVED, (x, y, here[2])
        length = min(left, WALK_INCREMENT)
        # The last step ends exactly, since a node may lie exactly on an edge.
        ahead = (
            along(here, (x, y, here[2]), WALK_INCREMENT / left) if left > WALK_INCREMENT else (x, y, here[2])
        )
        gone, facing, _ = trace(collision, mask, hull, here, ahead)
        reached = along(here, ahead, gone)
        if (
            0.05 < facing[2] < STEEPEST and (1 - gone) * length > FIRST_COMMAND_DISTANCE
        ):  # A real step is too short to clear it.
            shorter = gone + FIRST_COMMAND_DISTANCE / length
            ahead, gone, length = along(here, ahead, shorter), gone / shorter, length * shorter
        if gone < 1.0:
            top = slide(collision, mask, hull, here, above(here, STEP_HEIGHT + 0.1))
            stepped = trace(collision, mask, hull, top, (ahead[0], ahead[1], top[2])).fraction
            if stepped > gone + 1e-4:
                gone, reached = stepped, along(top, (ahead[0], ahead[1], top[2]), stepped)
            if gone < 1.0 and gone * length < 0.25:
                break
        below = (reached[0], reached[1], here[2] - STEP_HEIGHT - 0.2)
        floor = trace(collision, mask, hull, reached, below)
        landing = along(reached, below, floor.fraction)
        if floor.fraction < 0 or (floor.normal[2] < STEEPEST and landing[2] > here[2] + 0.5):
            break
        if floor.normal[2] < STEEPEST:
            return EDGE, reached
        here = landing
    return BLOCKED, here


@compiled_helper
def is_deep(collision: CollisionMap, feet: Point) -> bool:
    return liquid_at(collision, above(feet, SWIM_DEPTH - 2.0)) == WATER


@compiled_without_allocation
def land(collision: CollisionMap, mask: int, start: Point) -> tuple[bool, Point]:
    """Where a player in the air or the water comes to rest, if he lives."""
    here = start
    for _ in range(24):
        below = (here[0], here[1], start[2] - LONGEST_DIVE)
        floor = trace(collision, mask, DUCKING, here, below)
        rest = along(here, below, floor.fraction)
        if floor.fraction < 0 or liquid_at(collision, above(rest, 1.0)) in (LAVA, SLIME):
            break
        if is_deep(collision, rest):
            return True, _float_up(collision, mask, rest)
        if floor.fraction == 1.0 or floor.normal[2] >= STEEPEST:
            return start[2] - rest[2] <= LONGEST_FALL, rest
        downhill = 8.0 / math.hypot(floor.normal[0], floor.normal[1])
        aside = (rest[0] + floor.normal[0] * downhill, rest[1] + floor.normal[1] * downhill, rest[2])
        here = slide(collision, mask, DUCKING, rest, aside)
    return False, here


@compiled_helper
def _float_up(collision: CollisionMap, mask: int, bottom: Point) -> Point:
    height, rise = 0.0, 32.0
    while rise >= 1.0 and height < 2 * LONGEST_DIVE:
        if liquid_at(collision, above(bottom, height + rise + SWIM_DEPTH)) == WATER:
            height += rise
        else:
            rise /= 2
    return slide(collision, mask, DUCKING, bottom, above(bottom, height))


@compiled_helper
def cross_and_land(
    collision: CollisionMap, mask: int, start: Point, x: float, y: float
) -> tuple[bool, Point]:
    """Goes level through the air to (x, y), and comes down. A slide ends at the grid's next node."""
    if not is_clear(collision, mask, DUCKING, start, (x, y, start[2])):
        return False, start
    lives, rest = land(collision, mask, (x, y, start[2]))
    slid = math.hypot(rest[0] - x, rest[1] - y)
    if lives and slid > 0.1:
        on = 0.7 * GRID / slid
        x, y = rest[0] + (rest[0] - x) * on, rest[1] + (rest[1] - y) * on
        end, rest = walk_towards(
            collision, mask, DUCKING, rest, round(x / GRID) * GRID, round(y / GRID) * GRID
        )
        return end == ARRIVED, rest
    return lives, rest


@compiled_helper
def try_move(collision: CollisionMap, mask: int, start: Point, x: float, y: float) -> tuple[int, Point]:
    """The easiest move from `start` to (x, y), and where it ends."""
    if is_deep(collision, start):
        for height in _SWIM_HEIGHTS:
            lives, rest = cross_and_land(
                collision, mask, slide(collision, mask, DUCKING, start, above(start, height)), x, y
            )
            if lives:
                return SWIM, rest
        return NO_WAY, start
    for hull in (STANDING, DUCKING):
        end, here = walk_towards(collision, mask, hull, start, x, y)
        move = WALK if hull == STANDING else CROUCH
        if end == ARRIVED:
            return (SWIM, _float_up(collision, mask, here)) if is_deep(collision, here) else (move, here)
        if end == EDGE:
            lives, rest = cross_and_land(collision, mask, fit(collision, mask, DUCKING, here)[1], x, y)
            if lives:
                return (DROP if start[2] - rest[2] > STEP_HEIGHT + 1 else move), rest
            if hull == DUCKING:
                return NO_WAY, here
    start = fit(collision, mask, DUCKING, start)[1]
    ceiling = slide(collision, mask, DUCKING, start, above(start, DUCK_JUMP_HEIGHT))[2] - start[2]
    if not fit(collision, mask, STANDING, start)[0]:  # Already crouched, he gains nothing by ducking.
        ceiling = min(ceiling, JUMP_HEIGHT - 2)
    for height in _JUMP_HEIGHTS:
        lives, rest = cross_and_land(collision, mask, above(start, min(height, ceiling)), x, y)
        if lives and math.hypot(rest[0] - x, rest[1] - y) < 0.1:
            return JUMP, rest
    return NO_WAY, here


@compiled_helper
def running_jump(collision: CollisionMap, mask: int, start: Point, x: float, y: float) -> tuple[bool, Point]:
    """A running jump over a gap."""
    top, far = above(start, DUCK_JUMP_HEIGHT - 6), (x, y, start[2] + DUCK_JUMP_HEIGHT - 6)
    if not (is_clear(collision, mask, DUCKING, start, top) and is_clear(collision, mask, DUCKING, top, far)):
        return False, start
    below = (x, y, start[2] - 96.0)
    floor = trace(collision, mask, DUCKING, far, below)
    rest = along(far, below, floor.fraction)
    spare = JUMP_SPEED**2 - 2 * GRAVITY * (rest[2] - start[2] - 10.0)
    if floor.normal[2] < STEEPEST or spare < 0 or is_deep(collision, rest):
        return False, start
    seconds = (JUMP_SPEED + math.sqrt(spare)) / GRAVITY
    return math.hypot(x - start[0], y - start[1]) <= RUN_UP_SPEED * seconds, rest
