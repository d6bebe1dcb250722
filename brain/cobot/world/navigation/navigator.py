"""Finds routes and distances for one team, and remembers which ways it has found blocked."""

from dataclasses import dataclass
from math import dist
from weakref import WeakKeyDictionary

import numpy as np

from cobot.wire.messages import MAX_WAYPOINTS, Move, Vec, Waypoint
from cobot.world.atlas import GATE, IN_WATER, LOW, ON_LADDER, Atlas
from cobot.world.compiled import Array
from cobot.world.navigation.grid import finder_of, squares_of, straighten
from cobot.world.navigation.search import distances_by_dijkstra, find_links

AVOID_SECONDS = 15.0  # after a first failure; doubled by each further one there
LONGEST_AVOID_SECONDS = 120.0
FORGET_SECONDS = 240.0  # after a way was last avoided, its failures no longer count
BLOCK_RADIUS = 36.0  # units closed by each failure; it adds up, since a plugin's wall can be wide
WIDEST_BLOCK = 180.0
MOST_BLOCKS = 128
BLOCKED_COST = 3000.0  # units, times the square of the failures; the only way is still worth trying
FAILED_COST = 30000.0  # the most that it comes to, and more than any way round
FAILED_LINK_TIMES = 5  # as long as the area round it, that a link is avoided which failed with nobody in it
CACHED_DISTANCES = 512  # spots, in each direction
_MOVES = tuple(Move)


@dataclass(slots=True, eq=False)
class Route:
    waypoints: list[Waypoint]  # at most MAX_WAYPOINTS; a longer route stops short of its goal
    spots: list[int]  # those passed, in order
    length: float  # its time, as a running distance in units
    blocked: bool  # it takes a way that failed lately, because there is no other
    nodes: Array  # every node passed
    links: Array  # links[i] leads to nodes[i + 1]
    kept: Array  # where in `nodes` each waypoint is


@dataclass(slots=True)
class _Block:
    pos: Vec
    failures: int
    until: float
    links: Array
    cost: float
    is_area: bool = True  # or else just the link that failed


class _SharedData:
    """What follows from the atlas alone, and so is shared by all its navigators."""

    def __init__(self, atlas: Atlas) -> None:
        self.finder = finder_of(atlas)
        self.squares = squares_of(atlas)
        _ = atlas.passable  # Worked out now, and not during a tick.
        self.has_gates = bool((atlas.link_flags & GATE).any())
        self.node_spot: list[int] = atlas.node_spot.tolist()
        self.no_danger = np.zeros(len(atlas.spot_node), np.float32)
        self.graphs = [
            (graph.indptr.astype(np.int32), graph.indices.astype(np.int32), graph.data.astype(np.float32))
            for graph in (atlas.spot_graph, atlas.spot_graph.T.tocsr())
        ]
        self._distances: tuple[dict[int, Array], ...] = ({}, {})

    def distances(self, spot: int, inward: bool) -> Array:
        known = self._distances[inward]
        if spot not in known:
            if not 0 <= spot < len(self.no_danger):
                raise IndexError(f"there is no spot {spot}")
            if len(known) >= CACHED_DISTANCES:
                del known[next(iter(known))]
            start, to, cost = self.graphs[inward]
            known[spot] = distances_by_dijkstra(start, to, cost, self.no_danger, int(spot))
        return known[spot]


_shared: WeakKeyDictionary[Atlas, _SharedData] = WeakKeyDictionary()


class Navigator:
    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self._blocks: list[_Block] = []
        self._next_reopening = np.inf
        self.reports = 0  # of blocked ways so far
        self._penalty = np.zeros(len(atlas.link_to), np.float32)
        self._blocked_links = np.zeros(len(atlas.link_to), np.bool_)  # those into a blocked area
        self._blocked_nodes = np.zeros(len(atlas.node_pos), np.bool_)
        fresh = atlas not in _shared
        if fresh:
            _shared[atlas] = _SharedData(atlas)
        self._shared = _shared[atlas]
        if fresh:  # Loads the compiled code now, and not during a tick.
            self.route(self._pos(0), 0, 0.0)

    def node_at(self, pos: Vec) -> int:
        return self._shared.finder.nearest(*pos)

    def spot_at(self, pos: Vec) -> int:
        return self._shared.node_spot[self._shared.finder.nearest(*pos)]

    def distances_from(self, spot: int) -> Array:
        """To every spot, infinite where there is no way. The array is shared: do not write to it."""
        return self._shared.distances(spot, False)

    def distances_to(self, spot: int) -> Array:
        return self._shared.distances(spot, True)

    def route(
        self, start: Vec, goal_node: int, now: float, *, danger: Array | None = None, escort: bool = False
    ) -> Route | None:
        """None if there is no way. `danger` is by spot, and multiplies the cost of a step by 1 + danger.

        With `escort`, the route keeps to links that hostages can follow, unless there is no such way.
        """
        if now >= self._next_reopening:
            self._set_penalties(now)
        atlas, shared = self.atlas, self._shared
        source, goal_spot = self.node_at(start), shared.node_spot[goal_node]
        if danger is None:
            danger, estimate = shared.no_danger, self.distances_to(goal_spot)
        else:
            danger = np.maximum(danger, shared.no_danger, dtype=np.float32)
            estimate = distances_by_dijkstra(*shared.graphs[True], danger, goal_spot)
        found, links = find_links(
            (atlas.link_start, atlas.link_to, atlas.link_cost, atlas.link_flags, self._penalty),
            (atlas.node_flags, atlas.node_spot),
            estimate,
            danger,
            source,
            int(goal_node),
            escort,
        )
        return self._describe(start, source, links) if found else None

    def leads_into_block(self, route: Route, waypoint_index: int) -> bool:
        """Whether the rest of a route takes a way that the team avoids."""
        passed = route.kept[min(waypoint_index, len(route.kept)) - 1] if waypoint_index else 0
        return bool(self._penalty[route.links[passed:]].any())

    def report_blocked(
        self, route: Route, waypoint_index: int, pos: Vec, now: float, *, jammed: bool = False
    ) -> int | None:
        """A bot at `pos` cannot get to this waypoint. Returns the link that the team now avoids.

        `jammed` means that other players are in the way, so the link itself may be sound.
        """
        if not len(route.links):
            return None
        atlas, index = self.atlas, min(waypoint_index, len(route.kept) - 1)
        first, last = route.kept[index - 1] if index else 0, max(route.kept[index], 1)
        behind = np.linalg.norm(atlas.node_pos[route.nodes[first:last]] - pos, axis=1).argmin()
        link = route.links[first + behind]
        ahead = self._pos(atlas.link_to[link])
        self._blocks = [block for block in self._blocks[-MOST_BLOCKS:] if now < block.until + FORGET_SECONDS]
        failures = 1 + max(
            (b.failures for b in self._blocks if dist(b.pos, ahead) < BLOCK_RADIUS * (b.failures + 2)),
            default=0,
        )
        radius = min(BLOCK_RADIUS * failures, WIDEST_BLOCK)
        near = abs(atlas.node_pos[:, 0] - ahead[0]) <= radius
        near[near] = np.linalg.norm(atlas.node_pos[near] - ahead, axis=1) <= radius
        # Only links into the area are blocked, so that whoever stands there can leave. They must also be
        # of the move that failed: a missed jump does not show that walking there would fail.
        links = np.flatnonzero(near.take(atlas.link_to))
        links = links[atlas.link_move[links] == atlas.link_move[link]]
        heading = atlas.node_pos[atlas.link_to[link]] - atlas.node_pos[atlas.link_from[link]]
        steps = atlas.node_pos[atlas.link_to[links]] - atlas.node_pos[atlas.link_from[links]]
        seconds = min(AVOID_SECONDS * 2.0 ** min(failures - 1, 16), LONGEST_AVOID_SECONDS)
        cost = BLOCKED_COST if jammed else min(BLOCKED_COST * failures**2, FAILED_COST)
        self._blocks.append(_Block(ahead, failures, now + seconds, links[steps @ heading >= 0], cost))
        if not jammed:
            until = now + FAILED_LINK_TIMES * seconds
            self._blocks.append(_Block(ahead, failures, until, self._both_ways(link), FAILED_COST, False))
        self.reports += 1
        self._set_penalties(now)
        return int(link)

    def _both_ways(self, link: int) -> Array:
        """The link, and its way back if that is a walk too: what stops a walk stops it from either side."""
        atlas, end = self.atlas, self.atlas.link_to[link]
        back = np.arange(atlas.link_start[end], atlas.link_start[end + 1])
        walks = np.maximum(atlas.link_move[back], atlas.link_move[link]) <= Move.CROUCH
        return np.append(back[walks & (atlas.link_to[back] == atlas.link_from[link])], link)

    def _set_penalties(self, now: float) -> None:
        self._penalty[:], self._blocked_links[:], self._blocked_nodes[:] = 0.0, False, False
        standing = [block for block in self._blocks if now < block.until]
        for block in standing:
            self._penalty[block.links] = np.maximum(self._penalty[block.links], block.cost)
            self._blocked_links[block.links] |= block.is_area
            self._blocked_nodes[self.atlas.link_to[block.links]] = True
        self._next_reopening = min((block.until for block in standing), default=np.inf)

    def _pos(self, node: int) -> Vec:
        x, y, z = self.atlas.node_pos[node].tolist()
        return x, y, z

    def _describe(self, start: Vec, source: int, links: Array) -> Route:
        atlas = self.atlas
        nodes, moves = np.empty(len(links) + 1, np.int32), np.empty(len(links) + 1, np.uint8)
        nodes[0], nodes[1:] = source, atlas.link_to[links]
        moves[0], moves[1:] = _move_at(int(atlas.node_flags[source])), atlas.link_move[links]
        kept = straighten(
            self._shared.squares,
            self._blocked_nodes,
            atlas.node_pos,
            nodes,
            moves,
            float(start[0]),
            float(start[1]),
        )[:MAX_WAYPOINTS]
        stops = nodes[kept]
        waypoints = [
            Waypoint((x, y, z), _MOVES[move], facing)
            for (x, y, z), move, facing in zip(
                atlas.node_pos[stops].tolist(),
                moves[kept].tolist(),
                atlas.node_facing[stops].tolist(),
                strict=True,
            )
        ]
        if self._shared.has_gates:
            for index in np.searchsorted(kept, np.flatnonzero(atlas.link_flags[links] & GATE) + 1).tolist():
                if index < len(waypoints):
                    waypoints[index].gate = True
        spots = list(dict.fromkeys(atlas.node_spot[nodes].tolist()))
        blocked = self._next_reopening < np.inf and bool(self._blocked_links[links].any())
        return Route(waypoints, spots, float(atlas.link_cost[links].sum()), blocked, nodes, links, kept)


def _move_at(node_flags: int) -> Move:
    if node_flags & ON_LADDER:
        return Move.LADDER
    if node_flags & IN_WATER:
        return Move.SWIM
    return Move.CROUCH if node_flags & LOW else Move.WALK
