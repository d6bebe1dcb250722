"""Shortest paths: Dijkstra (1959) among spots, and A* (Hart, Nilsson and Raphael, 1968) among nodes.

The A* is steered by the spots' distances, which can overestimate a little. Routes may then be a few
per cent longer, but the search visits little more than the nodes beside the route.
"""

import numpy as np

from cobot.world.atlas import NO_HOSTAGES, ROOMY
from cobot.world.compiled import Array, compiled, compiled_helper

CRAMPED_COST = 1.6  # factor on a step that ends beside a wall or an edge
ESCORT_CRAMPED_COST = 4.0  # hostages cut corners, and get caught on them
LOSES_HOSTAGES_COST = 40000.0  # units; far more than waiting out a blocked way
HEURISTIC_WEIGHT = 1.1  # factor on the estimate


@compiled_helper
def push(keys: Array, items: Array, size: int, key: float, item: int) -> int:
    """Adds to a binary heap and returns its new size."""
    at = size
    while at and keys[(at - 1) >> 1] > key:
        parent = (at - 1) >> 1
        keys[at], items[at] = keys[parent], items[parent]
        at = parent
    keys[at], items[at] = key, item
    return size + 1


@compiled_helper
def pop(keys: Array, items: Array, size: int) -> int:
    """Removes the heap's first item and returns its new size."""
    size -= 1
    key, at = keys[size], 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size and keys[child + 1] < keys[child]:
            child += 1
        if keys[child] >= key:
            break
        keys[at], items[at] = keys[child], items[child]
        at = child
    keys[at], items[at] = key, items[size]
    return size


@compiled
def distances_by_dijkstra(start: Array, to: Array, cost: Array, danger: Array, source: int) -> Array:
    """Distances from `source` in a CSR graph. The cost of leaving n is multiplied by 1 + danger[n]."""
    far = np.full(len(start) - 1, np.inf, np.float32)
    done = np.zeros(len(far), np.bool_)
    keys, items = np.empty(len(to) + 1, np.float32), np.empty(len(to) + 1, np.int32)
    far[source], keys[0], items[0], size = 0.0, 0.0, source, 1
    while size:
        here = items[0]
        size = pop(keys, items, size)
        if done[here]:
            continue
        done[here] = True
        for link in range(start[here], start[here + 1]):
            total = far[here] + cost[link] * (1.0 + danger[here])
            if total < far[to[link]]:
                far[to[link]] = total
                size = push(keys, items, size, total, to[link])
    return far


@compiled
def find_links(
    links: tuple[Array, Array, Array, Array, Array],
    nodes: tuple[Array, Array],
    estimate: Array,
    danger: Array,
    source: int,
    goal: int,
    escort: bool,
) -> tuple[bool, Array]:
    """Whether there is a way from node `source` to `goal`, and its links in order."""
    start, to, cost, link_flags, penalty = links
    node_flags, node_spot = nodes
    far = np.full(len(node_spot), np.inf, np.float32)
    done = np.zeros(len(far), np.bool_)
    by_link, by_node = np.empty(len(far), np.int32), np.empty(len(far), np.int32)
    keys, items = np.empty(len(to) + 1, np.float32), np.empty(len(to) + 1, np.int32)
    far[source], keys[0], items[0], size = 0.0, 0.0, source, 1
    cramped = ESCORT_CRAMPED_COST if escort else CRAMPED_COST
    while size and items[0] != goal:
        here = items[0]
        size = pop(keys, items, size)
        if done[here]:
            continue
        done[here] = True
        for link in range(start[here], start[here + 1]):
            there = to[link]
            step = cost[link] * (1.0 + danger[node_spot[there]])
            total = far[here] + penalty[link] + (step if node_flags[there] & ROOMY else step * cramped)
            if escort and link_flags[link] & NO_HOSTAGES:
                total += LOSES_HOSTAGES_COST
            if total < far[there] and not done[there]:
                far[there], by_link[there], by_node[there] = total, link, here
                size = push(
                    keys, items, size, total + HEURISTIC_WEIGHT * min(estimate[node_spot[there]], 1e6), there
                )
    count, here = 0, goal
    while size and here != source:
        items[count] = by_link[here]
        count, here = count + 1, by_node[here]
    return size > 0, items[:count][::-1].copy()
