"""Names for the parts of a map, as a player would call them out: "A", "T spawn", "tunnel to B".

Spots near a *landmark*, which is an objective or a spawn, take its name. The rest are cut into districts,
each named for its shape and for the nearest landmark.
"""

from collections import Counter

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from cobot.world.atlas import indices
from cobot.world.bake.visibility import RAYS
from cobot.world.compiled import Array

LANDMARK_REACH = 260.0  # units of running beyond a landmark's own spots
DISTRICT_RADIUS = 750.0
MAX_DISTRICTS = 60
ROOFED = 190.0  # units above the chest
PASSAGE_WIDTH = 330.0
LONG_VIEW = 1300.0
STOREY = 110.0
_COMPASS = ("east", "north", "west", "south")


def name_places(
    graph: csr_array, pos: Array, reach: Array, landmarks: dict[str, Array]
) -> tuple[list[str], Array]:
    """The names, and for each spot which of them it has. `landmarks` gives the spots of each."""
    names = list(landmarks)
    apart = np.array(
        [dijkstra(graph, directed=False, indices=own, min_only=True) for own in landmarks.values()]
    )
    place = apart.argmin(axis=0)
    outside = apart.min(axis=0) > LANDMARK_REACH
    gap, seeds = np.minimum(apart.min(axis=0) + DISTRICT_RADIUS / 2, 1e9) * outside, []
    if middle := _middle(apart, outside):
        seeds.append(middle[0])
        gap = np.minimum(gap, dijkstra(graph, directed=False, indices=middle[0]))
    while gap.max() > DISTRICT_RADIUS and len(seeds) < MAX_DISTRICTS:
        seeds.append(int(gap.argmax()))
        gap = np.minimum(gap, dijkstra(graph, directed=False, indices=seeds[-1]))
    if not seeds:
        return names, indices(place)
    between = dijkstra(graph, directed=False, indices=seeds)
    district = np.where(
        outside & (between.min(axis=0) < apart.min(axis=0) + DISTRICT_RADIUS), between.argmin(axis=0), -1
    )
    districts = [spots for each in range(len(seeds)) if len(spots := np.flatnonzero(district == each))]
    drafts = []
    for number, spots in enumerate(districts):
        nearest = int(np.median(apart[:, spots], axis=1).argmin())
        off = pos[spots].mean(axis=0) - pos[landmarks[names[nearest]]].mean(axis=0)
        name = "middle" if middle and not number else _describe(reach[spots], off, names[nearest])
        drafts.append((name, _COMPASS[round(np.arctan2(off[1], off[0]) / (np.pi / 2)) % 4]))
    shared = Counter(name for name, _ in drafts)
    for (name, side), spots in zip(drafts, districts, strict=True):
        name = f"{side} {name}" if shared[name] > 1 else name
        if name not in names:
            names.append(name)
        place[spots] = names.index(name)
    return names, indices(place)


def _middle(apart: Array, outside: Array) -> list[int]:
    """The spot that is nearest to all the landmarks at once, if there is one apart from them."""
    spread = (apart**2).sum(axis=0)
    centre = int(spread.argmin())
    return [centre] if len(apart) > 1 and outside[centre] and np.isfinite(spread[centre]) else []


def _describe(reach: Array, off: Array, landmark: str) -> str:
    across = reach[:, : RAYS // 2] + reach[:, RAYS // 2 : RAYS]
    roofed = np.median(reach[:, RAYS]) < ROOFED
    narrow = np.median(across.min(axis=1)) < PASSAGE_WIDTH
    level = "upper " if off[2] > STOREY else "lower " if off[2] < -STOREY else ""
    if roofed:
        return f"{level}tunnel to {landmark}" if narrow else f"{level}hall by {landmark}"
    if np.median(across.max(axis=1)) > LONG_VIEW and not level:
        return f"long {landmark}" if len(landmark) == 1 else f"outside {landmark}"
    return f"{level}alley to {landmark}" if narrow else f"{level}yard by {landmark}"
