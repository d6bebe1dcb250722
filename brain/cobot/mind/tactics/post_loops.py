"""Compiled loops that rate the places to guard from. A graph is as in `threat_loops`."""

import math

import numpy as np

from cobot.world.compiled import Array, compiled

SECTORS = 24
ALONE = 0.4  # the worth of meeting an enemy whom no neighbouring spot sees at the same moment
BEHIND = 0.15  # the same for one who shows far from the crosshair


@compiled
def next_steps(ways: Array, starts: Array, sources: Array) -> Array:
    """By spot, the next one towards `ways[0]`, or -1. `ways` are in order of their distance from it."""
    onward = np.full(len(starts) - 1, -1)
    for spot in ways:
        for link in range(starts[spot], starts[spot + 1]):
            if onward[sources[link]] < 0:
                onward[sources[link]] = spot
    onward[ways[0]] = -1
    return onward


@compiled
def rate_posts(
    candidates: Array,
    ways: Array,
    flow: Array,
    sees: Array,
    pos: Array,
    graph: tuple[Array, Array],
    liked: float,
) -> Array:
    """For each candidate, how well it meets the enemy, and the bearing to face there, in radians.

    `flow` enemies set out from each of the `ways` towards the first. Each counts where he first shows:
    more if that is at the `liked` range, near the best bearing, and in view of the post's neighbours too.
    """
    starts, sources = graph
    onward, rated = next_steps(ways, starts, sources), np.zeros((len(candidates), 2))
    unseen, met = np.zeros(len(pos)), np.zeros(SECTORS)
    for index, post in enumerate(candidates):
        met[:] = 0.0
        for way in ways:
            unseen[way] = 0.0
        for number in range(len(ways) - 1, 0, -1):
            last = ways[number]
            way, enemies = onward[last], unseen[last] + flow[number]
            if enemies == 0 or way < 0:
                continue
            if not sees[post, way]:
                unseen[way] += enemies
                continue
            together = 0.0
            for link in range(starts[post], starts[post + 1]):
                together += sees[sources[link], way] and sees[sources[link], last] == sees[post, last]
            together /= max(starts[post + 1] - starts[post], 4)
            dx, dy = pos[way, 0] - pos[post, 0], pos[way, 1] - pos[post, 1]
            away = (math.sqrt(dx * dx + dy * dy) + 1) / liked
            sector = int(math.atan2(dy, dx) / (2 * math.pi) * SECTORS + SECTORS + 0.5) % SECTORS
            met[sector] += enemies * min(away, away**-0.25) * (ALONE + (1 - ALONE) * together)
        for sector in range(SECTORS):
            score = 0.0
            for step in range(-SECTORS // 2, SECTORS // 2):
                score += met[(sector + step) % SECTORS] * (BEHIND + (1 - BEHIND) / (1 + 0.2 * step * step))
            if score > rated[index, 0]:
                rated[index, 0], rated[index, 1] = score, sector * 2 * math.pi / SECTORS
    return rated


@compiled
def shared_view(candidates: Array, post: int, ways: Array, flow: Array, sees: Array) -> Array:
    """For each candidate: of the `flow` along `ways` that it or the post sees, the share that both do."""
    shares = np.zeros(len(candidates))
    for index, candidate in enumerate(candidates):
        both, either = 0.0, 1e-9
        for number, way in enumerate(ways):
            both += flow[number] * (sees[candidate, way] & sees[post, way])
            either += flow[number] * (sees[candidate, way] | sees[post, way])
        shares[index] = both / either
    return shares
