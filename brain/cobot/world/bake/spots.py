"""The coarse level of an atlas: spots spread over the ground, and the distances between them."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from cobot.wire.messages import Move
from cobot.world.atlas import BREAKS, GRID, IN_WATER, LOW, MAX_SPOTS, ON_GRID, ON_LADDER, ROOMY, SCRIPTED
from cobot.world.bake.ground.nodes import Ground
from cobot.world.compiled import Array, compiled
from cobot.world.navigation.search import pop, push

SPACING = 3  # grid cells between spots, on a map of ordinary size
USUAL_SPOTS = 2400  # a larger map gets them further apart, so that thinking costs about the same
SMALLEST_FLOOR = 14  # nodes; less is a crate or a ledge, and gets no spot of its own


def playable_nodes(ground: Ground) -> Array:
    """Marks the nodes from which a player can get back to the main part of the map. Pits are left out."""
    graph = ground.graph()
    _, part = connected_components(graph, connection="strong")
    size = np.bincount(part)
    homes = []
    for spawn in {part[node]: node for nodes in ground.spawns.values() for node in nodes}.values():
        reached = np.flatnonzero(np.isfinite(dijkstra(graph, indices=spawn, unweighted=True)))
        homes.append(reached[size[part[reached]].argmax()])
    playable: Array = np.isfinite(dijkstra(graph.T, indices=homes, min_only=True, unweighted=True))
    return playable


class Spots:
    def __init__(self, ground: Ground, playable: Array, needed: Array) -> None:
        """Each of the `needed` nodes gets a spot on its own floor, however small that is."""
        on_foot = np.isin(ground.move, (Move.WALK, Move.CROUCH)) & (ground.link_flags & BREAKS == 0)
        on_foot &= (ground.flags[ground.source] | ground.flags[ground.target]) & (ON_LADDER | SCRIPTED) == 0
        walks = ground.graph(on_foot)
        walks = walks.multiply(walks.T > 0).tocsr()
        _, floor = connected_components(walks, directed=False)
        upright = playable & (ground.flags & (LOW | IN_WATER | ON_LADDER | SCRIPTED) == 0)
        roomy = upright & (ground.flags & ROOMY > 0)
        large = np.bincount(floor, upright)[floor] >= SMALLEST_FLOOR
        candidates = upright & large & (np.bincount(floor, roomy)[floor] >= SMALLEST_FLOOR / 3)
        spacing = max(SPACING, int(np.ceil(np.sqrt(candidates.sum() / USUAL_SPOTS))))
        while len(chosen := _choose_spot_nodes(ground, walks, candidates, spacing)) > MAX_SPOTS // 2:
            spacing += 1
        bare = needed[~np.isin(floor[needed], floor[chosen])]
        bare = bare[np.unique(floor[bare], return_index=True)[1]][: MAX_SPOTS // 2]
        self.nodes = np.sort(np.concatenate([chosen, bare])).astype(np.int32)

        inward, _, owner = dijkstra(walks.T, indices=self.nodes, min_only=True, return_predecessors=True)
        own = np.where(owner >= 0, np.searchsorted(self.nodes, owner), -1).astype(np.int32)
        whole = ground.graph()
        rows, columns, costs = _neighbours(
            whole.indptr.astype(np.int32), whole.indices.astype(np.int32), whole.data, self.nodes, own, inward
        )
        self.graph = csr_array((np.round(costs), (rows, columns)), (len(self.nodes),) * 2, dtype=np.float32)
        _, _, outlet = dijkstra(whole.T, indices=self.nodes, min_only=True, return_predecessors=True)
        nearest = KDTree(ground.pos[self.nodes]).query(ground.pos)[1]
        elsewhere = np.where(outlet >= 0, np.searchsorted(self.nodes, outlet), nearest)
        self.of_node = np.where(own >= 0, own, elsewhere).astype(np.int32)


def _choose_spot_nodes(ground: Ground, walks: csr_array, candidates: Array, spacing: int) -> Array:
    """Takes a lattice first, and then fills what that leaves uncovered, away from walls if it can."""
    cells = np.rint(ground.pos[:, :2] / GRID).astype(np.int64)
    lattice = (cells % spacing == 0).all(axis=1) & (ground.flags & ON_GRID > 0)
    rank = 4 * (ground.flags & ROOMY == 0) + 2 * (ground.flags & ON_GRID == 0) + ~lattice
    order = np.flatnonzero(candidates)
    order = order[np.argsort(rank[order], kind="stable")]
    reach = np.where(ground.flags & ROOMY > 0, spacing - 0.1, spacing + 1.0) * GRID
    return _spread_out(
        walks.indptr.astype(np.int32), walks.indices.astype(np.int32), walks.data, order, reach
    )


@compiled
def _spread_out(start: Array, to: Array, cost: Array, order: Array, reach: Array) -> Array:
    """Picks each node in turn that is further than its `reach` from all picked before."""
    far, widest = np.full(len(reach), np.inf), reach.max()
    keys, items = np.empty(len(to) + 1, np.float32), np.empty(len(to) + 1, np.int32)
    chosen, count = np.empty(len(order), np.int64), 0
    for node in order:
        if far[node] < reach[node]:
            continue
        chosen[count], far[node], keys[0], items[0], size = node, 0.0, 0.0, node, 1
        count += 1
        while size:
            here = items[0]
            size = pop(keys, items, size)
            for link in range(start[here], start[here + 1]):
                total = far[here] + cost[link]
                if total < min(far[to[link]], widest):
                    far[to[link]] = total
                    size = push(keys, items, size, total, to[link])
    return chosen[:count]


@compiled
def _neighbours(
    start: Array, to: Array, cost: Array, spot_node: Array, own: Array, inward: Array
) -> tuple[Array, Array, Array]:
    """Each spot's distance to its neighbours: the spots that it reaches without crossing a third's nodes."""
    far, done = np.full(len(own), np.inf), np.full(len(own), -1, np.int32)
    seen, best = np.full(len(own), -1, np.int32), np.empty(len(spot_node))
    keys, items = np.empty(len(to) + 1, np.float32), np.empty(len(to) + 1, np.int32)
    room = 64 * len(spot_node) + 4096
    rows, columns, costs, count = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room), 0
    for spot, node in enumerate(spot_node):
        best[:] = np.inf
        far[node], seen[node], keys[0], items[0], size = 0.0, spot, 0.0, node, 1
        while size:
            here = items[0]
            size = pop(keys, items, size)
            if done[here] == spot:
                continue
            done[here] = spot
            if own[here] >= 0 and own[here] != spot:
                best[own[here]] = min(best[own[here]], far[here] + inward[here])
                continue
            for link in range(start[here], start[here + 1]):
                there, total = to[link], far[here] + cost[link]
                if seen[there] != spot or total < far[there]:
                    far[there], seen[there] = total, spot
                    size = push(keys, items, size, total, there)
        for other in range(len(best)):
            if best[other] < np.inf and count < room:
                rows[count], columns[count], costs[count] = spot, other, best[other]
                count += 1
    return rows[:count], columns[:count], costs[:count]
