"""Next-hop tables, which give the first steps from any node towards each named place.

An agent may change its destination on every step, and a search for each would be most of the step's cost.
"""

from functools import lru_cache
from math import dist

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from cobot.mind.agent.route_follower import RouteFollower
from cobot.mind.intention import Intention
from cobot.mind.strategy.destinations import standing_nodes
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Body, Move, Path, State, Waypoint
from cobot.world.atlas import GRID, Atlas

STEPS = 8
"""Nodes that one look-up gives. Running them takes over a second."""
LOOK_UP_SECONDS = 0.95  # between look-ups for the same goal
MOST_LOOK_UPS = 3  # A goal that outlasts this many look-ups gets a full route search.
_AIRBORNE = int(State.AIRBORNE)


class NextHops:
    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        size = len(atlas.node_pos)
        self._inward = csr_array((atlas.link_cost, atlas.link_to, atlas.link_start), (size, size)).T.tocsr()
        self._waypoints = [Waypoint((x, y, z)) for x, y, z in atlas.node_pos.tolist()]
        self._toward: dict[int, memoryview] = {}  # by a place's middle node: each node's next hop, or -1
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
        """The table for the middle of the goal's place, and the least distance at which to use it.

        From far enough away, the route to a goal starts like the route to the middle of its place.
        """
        atlas = self._atlas
        middle = standing_nodes(atlas).get(atlas.places[atlas.spot_place[atlas.node_spot[goal]]], [goal])[0]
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


_next_hops_of = lru_cache(maxsize=4)(NextHops)


class NextHopFollower(RouteFollower):
    """Heads for a new goal by the table, and searches for a full route only if the goal stays the same."""

    def __init__(self, context: TeamContext, slot: int) -> None:
        super().__init__(context, slot)
        self._table = _next_hops_of(context.atlas)
        self._look_ups = 0  # made for the present goal; 0 while it follows a searched route

    def still_serves(self, body: Body, intention: Intention) -> bool:
        if self._look_ups and intention.node == self.goal:
            return self._context.beliefs.now - self.routed_at < LOOK_UP_SECONDS
        return super().still_serves(body, intention)

    def plan(self, body: Body, intention: Intention) -> Path | None:
        goal, steps = intention.node, None
        count = 1 if goal != self.goal else self._look_ups and self._look_ups + 1
        if goal is not None and 0 < count <= MOST_LOOK_UPS and not body.state & _AIRBORNE:
            steps = self._table.first_steps(self._context.navigator.node_at(body.pos), goal)
        self._look_ups = count if steps else 0
        return super().plan(body, intention) if steps is None else self.take_waypoints(body, goal, steps)
