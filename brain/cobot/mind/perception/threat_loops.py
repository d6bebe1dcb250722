"""Compiled loops over an atlas's spots. A graph is the (indptr, indices) of each spot's ways in.

Arrays are written an entry at a time: numba takes seconds to compile assigning one array to another.
"""

import math

import numpy as np

from cobot.world.compiled import Array, compiled, compiled_helper

HALF_VIEW_DEGREES = 48.0  # a little inside what a bot really sees
HALF_VIEW = math.cos(math.radians(HALF_VIEW_DEGREES))


@compiled_helper
def _alike(one: Array, other: Array) -> bool:
    spot = 0
    while spot < len(one) and one[spot] == other[spot]:
        spot += 1
    return spot == len(one)


@compiled
def advance(fields: Array, rows: Array, starts: Array, sources: Array, rate: float, unseen: Array) -> None:
    """Lets each row's presence spread one spot onward, then thins it where the team is watching."""
    earlier = fields[rows]
    for number, row in enumerate(rows):
        before, twin = earlier[number], 0
        while twin < number and not _alike(earlier[twin], before):
            twin += 1
        if twin < number:  # All who have yet to give themselves away have the same field.
            for spot in range(len(before)):
                fields[row, spot] = fields[rows[twin], spot]
            continue
        peak = 1e-30
        for spot in range(len(before)):
            most = before[spot]
            for link in range(starts[spot], starts[spot + 1]):
                most = max(most, before[sources[link]])
            value = (before[spot] + rate * (most - before[spot])) * unseen[spot]
            fields[row, spot] = value if value > 1e-6 else 0.0
            peak = max(peak, value)
        for spot in range(len(before) if peak < 1 else 0):
            # With no peak at all, he is nowhere we thought possible.
            fields[row, spot] = unseen[spot] if peak < 1e-6 else fields[row, spot] / peak


@compiled
def weigh(fields: Array, rows: Array, prior: Array, mass: Array) -> None:
    """Sets `mass` to the expected number of enemies at each spot."""
    mass[:] = 0.0
    for row in rows:
        total = 1e-20
        for spot in range(len(prior)):
            total += fields[row, spot] * prior[spot]
        for spot in range(len(prior)):
            mass[spot] += fields[row, spot] * prior[spot] / total


@compiled
def watch(unseen: Array, pos: Array, visible: Array, x: float, y: float, yaw: float, left: float) -> None:
    """Marks what one bot has in view: an enemy there stays unseen with the chance `left`."""
    east, north = math.cos(math.radians(yaw)), math.sin(math.radians(yaw))
    for spot in range(len(unseen)):
        if visible[spot]:
            dx, dy = pos[spot, 0] - x, pos[spot, 1] - y
            away = math.sqrt(dx * dx + dy * dy)
            if away < 80 or dx * east + dy * north > HALF_VIEW * away:
                unseen[spot] = left


@compiled
def within(mass: Array, pos: Array, x: float, y: float, z: float, radius: float) -> float:
    total = 0.0
    for spot in range(len(mass)):
        dx, dy, dz = pos[spot, 0] - x, pos[spot, 1] - y, pos[spot, 2] - z
        if dx * dx + dy * dy + dz * dz < radius * radius:
            total += mass[spot]
    return total


@compiled
def attribute_sound(
    fields: Array, rows: Array, seen: Array, pos: Array, x: float, y: float, z: float, error: float
) -> tuple[int, int]:
    """Finds the row likeliest to have made a sound near (x, y, z) and, unless that enemy is `seen`,
    narrows it to there. Gives the row and his likeliest spot, or -1 if nothing was narrowed."""
    near = np.empty(len(pos), np.int32)
    count = 0
    for spot in range(len(pos)):
        if (
            abs(pos[spot, 0] - x) < error
            and abs(pos[spot, 1] - y) < error
            and abs(pos[spot, 2] - z) < 60 + error / 4
        ):
            near[count] = spot
            count += 1
    near = near[:count]
    chosen, top = 0, -1.0
    for index, row in enumerate(rows):
        likelihood = fields[row][near].sum() / (fields[row].sum() + 1e-9)
        if likelihood > top:
            chosen, top = index, likelihood
    row = rows[chosen]
    if seen[chosen] or not count:
        return row, -1
    kept = fields[row][near]
    floor, best = 0.1 * kept.max() + 1e-9, 0
    for index in range(count):
        kept[index] += floor
        best = index if kept[index] > kept[best] else best
    fields[row] = 0.0
    for index in range(count):
        fields[row, near[index]] = kept[index] / kept[best]
    return row, near[best]
