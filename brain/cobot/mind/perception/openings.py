"""Where hidden enemies would first show to a bot, and which of those openings is best watched.

Which hidden spot leads to which opening depends only on the map, so that search is kept for all teams.
"""

import math
from functools import lru_cache, partial
from weakref import WeakKeyDictionary

import numpy as np

from cobot.world.atlas import Atlas
from cobot.world.compiled import Array, compiled, compiled_helper

BEARINGS = 72
LOOK_HOPS = 14  # how far behind a corner an enemy still counts, in spots
CACHE_BYTES = 16 << 20  # at most, for one map
SPOT, OPENING, DOOR, HOPS = range(4)  # the columns of `ways_into_view`

_FADING = 0.8 ** np.arange(LOOK_HOPS + 1)  # by hops
_NEAR_CROSSHAIR = 1 / (1 + 0.35 * np.arange(-10, 11) ** 2)  # by bearings off it
_WORTH = 0.25 + 0.75 * _NEAR_CROSSHAIR
SHARED_ANGLE = 0.65  # the worth of watching an angle that one mate already does
_LEFT_BY_MATE = SHARED_ANGLE ** (0.5 + 0.5 * _NEAR_CROSSHAIR[2:-2])
HALF_AS_URGENT = 500.0  # the distance at which an enemy counts half: a near one takes the longer turn
HALF_AS_DANGEROUS = 1200.0
INERTIA = 0.3  # how much a bot favours the way it already faces


class Openings:
    def __init__(self, atlas: Atlas) -> None:
        inward = atlas.spot_graph.T.tocsr()
        self.ways_in = (inward.indptr.astype(np.uint32), inward.indices.astype(np.uint32))
        """The (indptr, indices) of each spot's ways in. Compiled loops index quicker with no sign."""
        views = CACHE_BYTES // (16 * len(atlas.spot_node))
        self.ways_into_view = lru_cache(views)(partial(_ways_into_view, atlas.sees, *self.ways_in))
        """Of a bot who is between two spots. A row for each spot from which an enemy may soon show: the
        visible spot where he would, the last hidden one on his way, and how many hops away he is."""


_by_atlas: WeakKeyDictionary[Atlas, Openings] = WeakKeyDictionary()


def openings_of(atlas: Atlas) -> Openings:
    if atlas not in _by_atlas:
        _by_atlas[atlas] = Openings(atlas)
    return _by_atlas[atlas]


@compiled
def _ways_into_view(sees: Array, starts: Array, sources: Array, here: int, ahead: int) -> Array:
    rows, reached = np.empty((len(sees), 4), np.uint32), sees[here] | sees[ahead]
    end = 0
    for spot in range(len(sees)):
        if reached[spot]:
            rows[end, SPOT], rows[end, OPENING], rows[end, DOOR], rows[end, HOPS] = spot, spot, spot, 0
            end += 1
    head = 0
    while head < end and rows[head, HOPS] < LOOK_HOPS:
        spot, hops = rows[head, SPOT], rows[head, HOPS]
        for link in range(starts[spot], starts[spot + 1]):
            source = sources[link]
            if not reached[source]:
                reached[source] = True
                rows[end, SPOT], rows[end, OPENING] = source, rows[head, OPENING]
                rows[end, DOOR], rows[end, HOPS] = rows[head, DOOR] if hops else source, hops + 1
                end += 1
        head += 1
    return rows[:end].copy()


@compiled_helper
def _bearing(dx: float, dy: float) -> int:
    return int(math.atan2(dy, dx) / (2 * math.pi) * BEARINGS + BEARINGS + 0.5) % BEARINGS


@compiled
def best_opening(
    ways: Array, mass: Array, pos: Array, x: float, y: float, yaw: float, claimed: Array
) -> tuple[float, float, float, float]:
    """The point on the floor to aim over from (x, y), and how many enemies may show soon.

    A bearing scores for all that is in view from it, and more for what is near the crosshair. Each mate who
    aims at a point in `claimed` takes from what he has near his, so a group watches the lesser ways in too.
    """
    showing, through = np.zeros(len(mass)), np.zeros(len(mass))
    for row in range(len(ways)):
        enemies = mass[ways[row, SPOT]] * _FADING[ways[row, HOPS]]
        showing[ways[row, OPENING]] += enemies
        through[ways[row, DOOR]] += enemies * (ways[row, HOPS] > 0)
    sums, tops, openings = np.zeros(BEARINGS), np.zeros(BEARINGS), np.full(BEARINGS, -1)
    danger = 0.0
    for row in range(len(ways)):
        if ways[row, HOPS]:
            break
        spot = ways[row, SPOT]
        dx, dy = pos[spot, 0] - x, pos[spot, 1] - y
        if showing[spot] < 1e-5 or dx * dx + dy * dy < 90 * 90:
            continue
        away, bearing = math.sqrt(dx * dx + dy * dy), _bearing(dx, dy)
        value = showing[spot] / (1 + away / HALF_AS_URGENT)
        danger += showing[spot] / (1 + away / HALF_AS_DANGEROUS)
        sums[bearing] += value
        if value > tops[bearing]:
            tops[bearing], openings[bearing] = value, spot
    for claim in range(len(claimed)):
        first = _bearing(claimed[claim, 0] - x, claimed[claim, 1] - y) + BEARINGS - len(_LEFT_BY_MATE) // 2
        for step in range(len(_LEFT_BY_MATE)):
            sums[(first + step) % BEARINGS] *= _LEFT_BY_MATE[step]
    chosen, top = 0, 0.0
    for bearing in range(BEARINGS):
        if openings[bearing] < 0:
            continue
        score, first = 0.0, bearing + BEARINGS - len(_WORTH) // 2
        for step in range(len(_WORTH)):
            score += sums[(first + step) % BEARINGS] * _WORTH[step]
        score *= 1 + INERTIA * math.cos(bearing * 2 * math.pi / BEARINGS - math.radians(yaw))
        if score > top:
            chosen, top = openings[bearing], score
    # He shows at the corner, which lies between the last hidden spot and the first visible one.
    door = chosen
    for row in range(len(ways)):
        if ways[row, HOPS] > 1:
            break
        if ways[row, OPENING] == chosen and through[ways[row, DOOR]] > through[door]:
            door = ways[row, DOOR]
    east, north = (pos[chosen, 0] + pos[door, 0]) / 2, (pos[chosen, 1] + pos[door, 1]) / 2
    return east, north, (pos[chosen, 2] + pos[door, 2]) / 2, danger
