"""Compiled loops over an atlas's spots. A graph is the (indptr, indices) of each spot's ways in.

Arrays are written an entry at a time: numba takes seconds to compile assigning one array to another.
"""

import math

import numpy as np

from cobot.world.compiled import Array, compiled, compiled_helper

HALF_VIEW_DEGREES = 48.0  # a little inside what a bot really sees
HALF_VIEW = math.cos(math.radians(HALF_VIEW_DEGREES))
BEARINGS = 72
LOOK_HOPS = 14  # how far behind a corner an enemy still counts, in spots


@compiled
def advance(fields: Array, rows: Array, starts: Array, sources: Array, rate: float, unseen: Array) -> None:
    """Lets each row's presence spread one spot onward, then thins it where the team is watching."""
    for row in rows:
        before = fields[row].copy()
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
def entrances(mass: Array, visible: Array, starts: Array, sources: Array) -> tuple[Array, Array]:
    """For each visible spot, the enemies who would first show there, and the hidden spot they come from.

    Each hidden spot's mass goes to the nearest visible spot, counting less for every step it has to take.
    """
    spots = len(mass)
    weight, behind = np.zeros(spots, np.float32), np.arange(spots)
    door, hops = np.full(spots, -1), np.zeros(spots, np.int32)  # door: the last hidden spot on its way
    leads_to, carried = np.arange(spots), np.zeros(spots, np.float32)
    queue, end = np.empty(spots, np.int32), 0
    for spot in range(spots):
        if visible[spot]:
            weight[spot], queue[end] = mass[spot], spot
            end += 1
    head = 0
    while head < end:
        spot = queue[head]
        head += 1
        if hops[spot] == LOOK_HOPS:
            break
        for link in range(starts[spot], starts[spot + 1]):
            source = sources[link]
            if visible[source] or door[source] >= 0:
                continue
            door[source] = source if visible[spot] else door[spot]
            leads_to[source], hops[source], queue[end] = leads_to[spot], hops[spot] + 1, source
            end += 1
            share, opening = mass[source] * 0.8 ** hops[source], leads_to[source]
            weight[opening] += share
            carried[door[source]] += share
            if carried[door[source]] > carried[behind[opening]]:
                behind[opening] = door[source]
    return weight, behind


@compiled_helper
def _bearing(dx: float, dy: float) -> int:
    return int(math.atan2(dy, dx) / (2 * math.pi) * BEARINGS + BEARINGS + 0.5) % BEARINGS


@compiled
def best_angle(
    weight: Array, pos: Array, x: float, y: float, yaw: float, habit: float, claimed: Array, shared: float
) -> tuple[int, float]:
    """The spot to aim at from (x, y), or -1, and how many enemies may show soon.

    A bearing scores for all that is in view from it, and more for what is near the crosshair. `habit`
    favours the present `yaw`. Each mate who aims at a point in `claimed` leaves only the share `shared` of
    what he has near his crosshair, so that a group watches the lesser ways in too.
    """
    sums, tops = np.zeros(BEARINGS), np.zeros(BEARINGS)
    best_spots = np.full(BEARINGS, -1)
    for spot in range(len(weight)):
        dx, dy = pos[spot, 0] - x, pos[spot, 1] - y
        if weight[spot] < 1e-5 or dx * dx + dy * dy < 90 * 90:
            continue
        value = weight[spot] / (1 + math.sqrt(dx * dx + dy * dy) / 1200)
        bearing = _bearing(dx, dy)
        sums[bearing] += value
        if value > tops[bearing]:
            tops[bearing], best_spots[bearing] = value, spot
    danger = float(sums.sum())
    for claim in range(len(claimed)):
        bearing = _bearing(claimed[claim, 0] - x, claimed[claim, 1] - y)
        for step in range(-8, 9):
            sums[(bearing + step) % BEARINGS] *= shared ** (0.5 + 0.5 / (1 + 0.35 * step * step))
    chosen, top = -1, 0.0
    for bearing in range(BEARINGS):
        if best_spots[bearing] < 0:
            continue
        score = 0.0
        for step in range(-10, 11):
            score += sums[(bearing + step) % BEARINGS] * (0.25 + 0.75 / (1 + 0.35 * step * step))
        score *= 1 + habit * math.cos(bearing * 2 * math.pi / BEARINGS - math.radians(yaw))
        if score > top:
            chosen, top = best_spots[bearing], score
    return chosen, danger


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
