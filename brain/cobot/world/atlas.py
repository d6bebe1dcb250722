"""All that the brain knows of a map.

There are two levels. Fine *nodes*, mostly on a grid, have typed links and are for walking. Coarse
*spots* stand on some of those nodes and are for thinking. Every position is at a player's feet.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

import msgspec
import numpy as np
import zstandard
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from cobot.support.errors import CobotError
from cobot.wire.messages import Move, Team
from cobot.world.compiled import Array

MAGIC = b"COBOTATL"
VERSION = 1  # of the stored form
BAKE_VERSION = 13  # rises whenever the same map would bake differently, so that caches are refreshed
GRID = 32.0  # units between neighbouring nodes
MAX_NODES = 250_000
MAX_SPOTS = 6_000
MAX_STORED_BYTES = 128 << 20  # once unpacked
WORLD_EDGE = 32768.0  # no coordinate lies further out
ENEMY = "enemy"

# Bits of Atlas.node_flags.
ON_GRID = 1
ROOMY = 2  # clear of walls and edges
LOW = 4  # no room to stand
ON_LADDER = 8
IN_WATER = 16
SCRIPTED = (
    32  # part of a fixed sequence, such as pressing a button and passing its door; no route starts here
)
NEAR_EDGE = 64  # beside a fall or a hazard

# Bits of Atlas.link_flags.
BREAKS = 1  # something has to be shot out of the way
DOOR = 2  # a door, or something else that may be in the way
NO_HOSTAGES = 4
GATE = 8  # shut until the map's own logic opens it


class Mission(IntEnum):
    """How a round on the map is won."""

    BOMB = 0
    HOSTAGE = 1
    VIP = 2
    ESCAPE = 3
    FIGHT = 4


class Goal(IntEnum):
    """The kind of an objective."""

    BOMB_SITE = 0
    HOSTAGE = 1
    RESCUE = 2
    VIP_EXIT = 3
    ESCAPE = 4


@dataclass(eq=False)
class Objective:
    kind: Goal
    name: str
    nodes: Array  # safely inside the zone, from its middle outward; for hostages, within reach of one
    spot: int  # in the middle of the zone
    approaches: Array  # spots at which routes enter the area round it


@dataclass(eq=False)
class Atlas:
    node_pos: Array  # (N, 3)
    node_flags: Array
    node_facing: Array  # on a ladder, the yaw that faces it
    node_spot: Array  # the spot that each node belongs to
    link_start: Array  # (N + 1,): node n's links are link_start[n] up to link_start[n + 1]
    link_to: Array
    link_cost: Array  # its time, as a running distance in units, plus a penalty for risk
    link_move: Array  # Move
    link_flags: Array
    spot_node: Array  # (M,): the node that each spot stands on
    spot_graph: csr_array  # directed; run distance in units
    sees: Array  # (M, M): standing eye to standing head, symmetric
    cover: Array  # 0..1: how closely walls surround the spot
    sniping: Array  # 0..1: long views from shelter
    choke: Array  # 0..1: narrow, and on the way between places that matter
    spot_place: Array  # an index into `places`
    places: list[str]
    mission: Mission
    spawns: dict[Team, Array]  # spots
    objectives: list[Objective]
    armoury: Array  # spots with weapons on the floor
    unreachable: list[str]  # objectives that some spawn has no way to, and ENEMY if the sides cannot meet

    @cached_property
    def spot_pos(self) -> Array:
        return np.ascontiguousarray(self.node_pos[self.spot_node])

    @cached_property
    def passable(self) -> Array:
        """For each spot, whether others can get past someone who stands on it."""
        floor = KDTree(self.node_pos[self.node_flags & (LOW | ON_LADDER) == 0] * (1, 1, 0.5))
        around = [(x, y, 0) for x in (-GRID, 0, GRID) for y in (-GRID, 0, GRID)]
        gaps, _ = floor.query((self.spot_pos[:, None] + around) * (1, 1, 0.5))
        passable: Array = (gaps < 0.45 * GRID).sum(axis=1) >= 6
        return passable

    @cached_property
    def link_from(self) -> Array:
        return np.repeat(np.arange(len(self.node_pos), dtype=np.int32), np.diff(self.link_start))

    def place_middles(self) -> list[tuple[str, Array]]:
        """Where to label each place on a drawing of the map: the x and y of its most central spot."""
        spots = ((name, self.spot_pos[self.spot_place == n, :2]) for n, name in enumerate(self.places))
        return [
            (name, own[np.linalg.norm(own - own.mean(axis=0), axis=1).argmin()])
            for name, own in spots
            if len(own)
        ]

    def to_bytes(self) -> bytes:
        stored = _Stored(
            arrays={name: getattr(self, name).astype(kind).tobytes() for name, kind in _ARRAYS.items()},
            link_hops=(self.link_to - self.link_from).astype("<i4").tobytes(),  # differences compress better
            spot_links=[part.tolist() for part in self.spot_graph.tocoo().coords],
            spot_costs=self.spot_graph.data.astype("<f4").tobytes(),
            sees=np.packbits(self.sees).tobytes(),
            places=self.places,
            mission=self.mission,
            spawns=(self.spawns[Team.T].tolist(), self.spawns[Team.CT].tolist()),
            objectives=[
                (goal.kind, goal.name, goal.nodes.tolist(), goal.spot, goal.approaches.tolist())
                for goal in self.objectives
            ],
            unreachable=self.unreachable,
        )
        packer = zstandard.ZstdCompressor(level=9, write_checksum=True)
        return MAGIC + bytes([VERSION]) + packer.compress(msgspec.msgpack.encode(stored))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Atlas":
        if not data.startswith(MAGIC) or data == MAGIC:
            raise CobotError("not an atlas")
        if (version := data[len(MAGIC)]) != VERSION:
            raise CobotError(f"an atlas of version {version}; this CO-Bot reads version {VERSION}")
        try:
            packed = data[len(MAGIC) + 1 :]
            if not 0 <= zstandard.frame_content_size(packed) <= MAX_STORED_BYTES:
                raise ValueError("it is too large")
            atlas = _restore(msgspec.msgpack.decode(zstandard.decompress(packed), type=_Stored))
            _check(atlas)
        except (zstandard.ZstdError, msgspec.MsgspecError, ValueError, KeyError, OverflowError) as error:
            raise CobotError(f"a damaged atlas: {error}") from error
        return atlas


_ARRAYS = {
    "node_pos": "<f4",
    "node_flags": "u1",
    "node_facing": "<f4",
    "node_spot": "<i4",
    "link_start": "<i4",
    "link_cost": "<f4",
    "link_move": "u1",
    "link_flags": "u1",
    "spot_node": "<i4",
    "cover": "<f4",
    "sniping": "<f4",
    "choke": "<f4",
    "spot_place": "<i4",
    "armoury": "<i4",
}


class _Stored(msgspec.Struct):
    arrays: dict[str, bytes]
    link_hops: bytes
    spot_links: list[list[int]]
    spot_costs: bytes
    sees: bytes
    places: list[str]
    mission: Mission
    spawns: tuple[list[int], list[int]]
    objectives: list[tuple[Goal, str, list[int], int, list[int]]]
    unreachable: list[str]


def indices(values: Any) -> Array:
    return np.array(values, dtype=np.int32)


def _restore(stored: _Stored) -> Atlas:
    arrays = {name: np.frombuffer(stored.arrays[name], kind).copy() for name, kind in _ARRAYS.items()}
    arrays["node_pos"] = arrays["node_pos"].reshape(-1, 3)
    nodes, spots = len(arrays["node_pos"]), len(arrays["spot_node"])
    if not (0 < nodes <= MAX_NODES and 0 < spots <= MAX_SPOTS):
        raise ValueError(f"it has {nodes} nodes and {spots} spots")
    hops, starts = np.frombuffer(stored.link_hops, "<i4"), arrays["link_start"].astype(np.int64)
    if len(starts) != nodes + 1 or starts[0] or starts[-1] != len(hops) or (np.diff(starts) < 0).any():
        raise ValueError("its links are out of order")
    rows, columns = map(indices, stored.spot_links)
    sees = np.unpackbits(np.frombuffer(stored.sees, np.uint8))[: spots * spots]
    return Atlas(
        link_to=indices(hops + np.repeat(np.arange(nodes), np.diff(starts))),
        spot_graph=csr_array((np.frombuffer(stored.spot_costs, "<f4"), (rows, columns)), (spots, spots)),
        sees=sees.reshape(spots, spots).view(np.bool_),
        places=stored.places,
        mission=stored.mission,
        spawns={Team.T: indices(stored.spawns[0]), Team.CT: indices(stored.spawns[1])},
        objectives=[
            Objective(kind, name, indices(inside), spot, indices(approaches))
            for kind, name, inside, spot, approaches in stored.objectives
        ],
        unreachable=stored.unreachable,
        **arrays,
    )


def _check(atlas: Atlas) -> None:
    """Compiled code does not check its indices, and an atlas may come from anyone's recording."""
    nodes, links, spots = len(atlas.node_pos), len(atlas.link_to), len(atlas.spot_node)
    lengths = {"node": nodes, "link": links}
    for name in _ARRAYS.keys() - {"link_start", "armoury"}:
        if len(getattr(atlas, name)) != lengths.get(name.split("_")[0], spots):
            raise ValueError(f"{name} has the wrong length")
    ranges = [
        (abs(atlas.node_pos), WORLD_EDGE),
        (abs(atlas.node_facing), 361),
        (atlas.node_spot, spots),
        (atlas.link_to, nodes),
        (atlas.link_cost, np.inf),
        (atlas.link_move, len(Move)),
        (atlas.spot_node, nodes),
        (atlas.spot_graph.data, np.inf),
        (atlas.spot_place, len(atlas.places)),
        (atlas.armoury, spots),
        *((score, 1.001) for score in (atlas.cover, atlas.sniping, atlas.choke)),
        *((team, spots) for team in atlas.spawns.values()),
        *((goal.nodes, nodes) for goal in atlas.objectives),
        *((np.append(goal.approaches, goal.spot), spots) for goal in atlas.objectives),
    ]
    if not all(((values >= 0) & (values < end)).all() for values, end in ranges):
        raise ValueError("a number is out of range")
