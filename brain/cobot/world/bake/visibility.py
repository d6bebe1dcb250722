"""What can be seen from where."""

import math

import numpy as np

from cobot.world.bsp.reader import read_bsp
from cobot.world.bsp.tracing import OPAQUE, POINT, WALL, Space, make_space, trace
from cobot.world.compiled import Array, Point, compiled
from cobot.world.rules import EYE_HEIGHT

RAYS = 16  # round each spot
FURTHEST_RAY = 2048.0
CHEST_HEIGHT = 40.0


class Sight:
    """Lines of sight past the world's walls. Doors and breakables may be gone, so they count as open."""

    def __init__(self, bsp: bytes) -> None:
        self._space = make_space(read_bsp(bsp), [])

    def clear(self, a: Point, b: Point) -> bool:
        start, end = (float(a[0]), float(a[1]), float(a[2])), (float(b[0]), float(b[1]), float(b[2]))
        return trace(self._space, WALL, POINT, start, end).fraction == 1.0


@compiled
def who_sees_whom(space: Space, feet: Array) -> Array:
    sees = np.zeros((len(feet), len(feet)), np.bool_)
    for one in range(len(feet)):
        eye = (feet[one, 0], feet[one, 1], feet[one, 2] + EYE_HEIGHT)
        sees[one, one] = True
        for other in range(one):
            head = (feet[other, 0], feet[other, 1], feet[other, 2] + EYE_HEIGHT)
            sees[one, other] = sees[other, one] = trace(space, OPAQUE, POINT, eye, head).fraction == 1.0
    return sees


@compiled
def look_round(space: Space, feet: Array) -> Array:
    """For each place, how far off the walls are at chest height in RAYS directions, and then the ceiling."""
    reach = np.empty((len(feet), RAYS + 1))
    for one in range(len(feet)):
        x, y, z = feet[one, 0], feet[one, 1], feet[one, 2] + CHEST_HEIGHT
        for ray in range(RAYS + 1):
            turn = 2 * math.pi * ray / RAYS
            end = (x + FURTHEST_RAY * math.cos(turn), y + FURTHEST_RAY * math.sin(turn), z)
            hit = trace(space, OPAQUE, POINT, (x, y, z), end if ray < RAYS else (x, y, z + FURTHEST_RAY))
            reach[one, ray] = FURTHEST_RAY * max(hit.fraction, 0.0)
    return reach
