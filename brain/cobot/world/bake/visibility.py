"""Bakes which spots see each other, and how far each is from the walls."""

import math

import numpy as np

from cobot.world.bsp.tracing import OPAQUE, POINT, CollisionMap, trace
from cobot.world.compiled import Array, compiled
from cobot.world.rules import EYE_HEIGHT

RAYS = 16  # round each spot
FURTHEST_RAY = 2048.0
CHEST_HEIGHT = 40.0


@compiled
def who_sees_whom(collision: CollisionMap, feet: Array) -> Array:
    sees = np.zeros((len(feet), len(feet)), np.bool_)
    for one in range(len(feet)):
        eye = (feet[one, 0], feet[one, 1], feet[one, 2] + EYE_HEIGHT)
        sees[one, one] = True
        for other in range(one):
            head = (feet[other, 0], feet[other, 1], feet[other, 2] + EYE_HEIGHT)
            sees[one, other] = sees[other, one] = trace(collision, OPAQUE, POINT, eye, head).fraction == 1.0
    return sees


@compiled
def wall_distances(collision: CollisionMap, feet: Array) -> Array:
    """For each position, the distance to a wall at chest height in RAYS directions, then to the ceiling."""
    reach = np.empty((len(feet), RAYS + 1))
    for one in range(len(feet)):
        x, y, z = feet[one, 0], feet[one, 1], feet[one, 2] + CHEST_HEIGHT
        for ray in range(RAYS + 1):
            turn = 2 * math.pi * ray / RAYS
            end = (x + FURTHEST_RAY * math.cos(turn), y + FURTHEST_RAY * math.sin(turn), z)
            hit = trace(collision, OPAQUE, POINT, (x, y, z), end if ray < RAYS else (x, y, z + FURTHEST_RAY))
            reach[one, ray] = FURTHEST_RAY * max(hit.fraction, 0.0)
    return reach
