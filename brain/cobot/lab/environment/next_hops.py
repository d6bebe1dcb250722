"""The first steps from anywhere towards each place, from a table.

An agent may change its destination on every step, and a search for each would be most of the step's cost.
"""

from functools import lru_cache
from math import dist

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from cobot.mind.strategy.destinations import berths
from cobot.wire.messages import Move, Waypoint
from cobot.world.atlas import GRID, Atlas

STEPS = 8
"""Nodes, which take a runner over a second."""


class Signposts:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        size = len(atlas.node_pos)
        self._inward = csr_array((atlas.link_cost, atlas.link_to, atlas.link_start), (size, size)).T.tocsr()
        self._waypoints = [Waypoint((x, y, z)) for x, y, z in atlas.node_pos.tolist()]
        self._toward: dict[int, memoryview] = {}  # by a place's middle: each node's next, or -1
        self._goals: dict[int, tuple[memoryview, float]] = {}

    def first_steps(self, node: int, goal: int) -> list[Waypoint] | None:
        """None if the goal is near, or the way does not begin with a plain walk."""
        following, near = self._goals.get(goal) or self._look_up(goal)
        waypoints, steps = self._waypoints, []
        if dist(waypoints[node].pos, waypoints[goal].pos) < near:
            return None
        for _ in range(STEPS):
            if (node := following[node]) < 0:
                return None
            steps.append(waypoints[node])
        return steps

    def _look_up(self, goal: int) -> tuple[memoryview, float]:
        """From far enough off, the way to a goal begins like the way to the middle of its place."""
        atlas = self._atlas
        middle = berths(atlas).get(atlas.places[atlas.spot_place[atlas.node_spot[goal]]], [goal])[0]
        if middle not in self._toward:
            following = dijkstra(self._inward, indices=middle, return_predecessors=True)[1]
            plain = (atlas.link_move == Move.WALK) & (atlas.link_flags == 0)
            taken = plain & (atlas.link_to == following[atlas.link_from])
            table = np.full(len(following), -1, np.int32)
            table[atlas.link_from[taken]] = atlas.link_to[taken]
            self._toward[middle] = table.data
        off = dist(self._waypoints[goal].pos, self._waypoints[middle].pos)
        self._goals[goal] = self._toward[middle], STEPS * GRID + 2 * off
        return self._goals[goal]


signposts_of = lru_cache(maxsize=4)(Signposts)
