"""What spots are good for: cover, sniping, chokepoints, and the ways in to an objective."""

from itertools import combinations

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist

from cobot.world.atlas import indices
from cobot.world.bake.visibility import RAYS
from cobot.world.compiled import Array

CLOSE_WALL = 110.0  # units within which a wall gives cover
SNIPING_RANGE = 900.0  # units beyond which a scope has the advantage
NARROW, WIDE = 130.0, 420.0  # units across a passage that is wholly a chokepoint, and one that is none
APPROACH_RANGE = 520.0  # units of running from an objective's edge
SAME_APPROACH = 380.0
LONGEST_DETOUR = 2.6  # times the shortest way, for another to count as a way in
MAX_APPROACHES = 5
ALTERNATIVES = 4  # routes between two landmarks that count as traffic
MAX_LANDMARKS = 8


def cover_of(reach: Array) -> Array:
    walled = np.clip((CLOSE_WALL + 40 - reach[:, :RAYS]) / 80, 0, 1)
    return np.asarray(walled.mean(axis=1), np.float32)


def traffic_of(graph: csr_array, landmarks: list[int]) -> Array:
    """How many likely routes pass each spot, from 0 to 1. Each one found is penalised, to find others."""
    traffic = np.zeros(graph.shape[0])
    neighbours = (graph + graph.T > 0).astype(np.float64)
    for start, goal in combinations(landmarks[:MAX_LANDMARKS], 2):
        penalty = np.ones(len(traffic))
        for _ in range(ALTERNATIVES):
            used = np.zeros(len(traffic))
            used[_path(_penalised(graph, penalty), start, goal)] = 1
            beside = neighbours @ used + used > 0
            traffic += beside
            penalty[neighbours @ beside > 0] *= 1.8
    return traffic / max(traffic.max(), 1.0)


def choke_of(reach: Array, traffic: Array) -> Array:
    width = (reach[:, : RAYS // 2] + reach[:, RAYS // 2 : RAYS]).min(axis=1)
    narrow = np.clip((WIDE - width) / (WIDE - NARROW), 0, 1)
    return _scaled(narrow * np.sqrt(traffic))


def sniping_of(pos: Array, sees: Array, cover: Array, traffic: Array) -> Array:
    """Far views of where players pass, with few places close by to be surprised from."""
    far = cdist(pos, pos, "sqeuclidean") > SNIPING_RANGE**2
    views = np.array([traffic[row].sum() for row in sees & far])
    exposure = (sees & ~far).sum(axis=1)
    return _scaled(np.sqrt(views) * (0.3 + cover) / np.sqrt(exposure + 20))


def approaches_to(graph: csr_array, zone: Array, origins: list[int]) -> Array:
    """Where routes from the `origins` come within range of the zone's spots. Each one found is then
    penalised, so that the next search finds another."""
    inward = dijkstra(graph.T, indices=zone, min_only=True)
    # On a small map, an approach still lies nearer to the zone than to where players start.
    reach = min(
        [APPROACH_RANGE, *(inward[origin] / 2 for origin in origins if inward[origin] > APPROACH_RANGE / 2)]
    )
    found: list[int] = []
    for origin in origins:
        penalty = np.ones(len(inward))
        while inward[origin] > reach and len(found) < MAX_APPROACHES:
            for known in found:
                near = dijkstra(graph, directed=False, indices=known, limit=SAME_APPROACH) < np.inf
                penalty[near & (inward > reach / 2)] = 1000.0
            penalty[origin] = 1.0
            path = _path(_penalised(graph, penalty), origin, int(zone[0]))
            if not path or graph[path[:-1], path[1:]].sum() > LONGEST_DETOUR * inward[origin] + 1500:
                break
            entry = next(spot for spot in path if inward[spot] <= reach)
            if penalty[entry] > 1 or entry in found:
                break
            found.append(entry)
    return indices(found or zone[:1])


def _scaled(score: Array) -> Array:
    """From 0 to 1, rounded to hundredths, since the scores are no more precise than that."""
    return np.round(score / max(score.max(), 1e-9), 2).astype(np.float32)


def _penalised(graph: csr_array, penalty: Array) -> csr_array:
    return csr_array((graph.data * penalty[graph.indices], graph.indices, graph.indptr), graph.shape)


def _path(graph: csr_array, start: int, goal: int) -> list[int]:
    _, before = dijkstra(graph, indices=start, return_predecessors=True)
    path = [goal]
    while before[path[-1]] >= 0:
        path.append(int(before[path[-1]]))
    return path[::-1] if len(path) > 1 else []
