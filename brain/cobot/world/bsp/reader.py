"""Reads a map: BSP version 30, keeping only its collision trees and its entities.

Everything that compiled code will later trust is checked here.
"""

import math
import re
import struct
from dataclasses import dataclass

import numpy as np

from cobot.support.errors import CobotError
from cobot.wire.messages import MAX_MAP_BYTES
from cobot.world.atlas import WORLD_EDGE
from cobot.world.compiled import Array, Point

VERSION = 30
MAX_DEPTH = 512  # of a tree; real maps stay under 150
MAX_ENTITY_BYTES = 4 << 20
MAX_ENTITIES = 16_384
MAX_RECORDS = 65_536  # of any kind: the format's own indices have 16 bits
EMPTY, SOLID, WATER, SLIME, LAVA = -1, -2, -3, -4, -5  # contents

_HEADER = struct.Struct("<31i")
_LUMPS = {
    "planes": (1, np.dtype([("plane", "<f4", 4), ("axis", "<i4")])),
    "nodes": (5, np.dtype([("plane", "<i4"), ("children", "<i2", 2), ("rest", "V16")])),
    "clipnodes": (9, np.dtype([("plane", "<i4"), ("children", "<i2", 2)])),
    "leaves": (10, np.dtype([("contents", "<i4"), ("rest", "V24")])),
    "models": (14, np.dtype([("box", "<f4", (2, 3)), ("at", "V12"), ("heads", "<i4", 4), ("rest", "V12")])),
}
_TOKEN = re.compile(r'"([^"]*)"|([{}])')
_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)


def _number(text: str) -> float:
    """As the game reads one: rubbish after it is ignored, and rubbish alone is 0."""
    found = _NUMBER.match(text)
    value = float(found[0]) if found else 0.0
    return value if math.isfinite(value) else 0.0


class Entity(dict[str, str]):
    @property
    def kind(self) -> str:
        return self.get("classname", "")

    @property
    def name(self) -> str:
        return self.get("targetname", "")

    @property
    def origin(self) -> Point:
        return self.vector("origin")

    def number(self, key: str) -> float:
        return _number(self.get(key, ""))

    def vector(self, key: str) -> Point:
        words = [*self.get(key, "").split()[:3], "", "", ""]
        x, y, z = (min(max(_number(word), -WORLD_EDGE), WORLD_EDGE) for word in words[:3])
        return x, y, z

    def flagged(self, bits: int) -> bool:
        return bool(int(self.number("spawnflags")) & bits)


@dataclass(frozen=True, eq=False)
class Bsp:
    """The trees of all four hulls share one numbering, and a negative child is a contents value."""

    planes: Array  # (K, 4): each tree node's normal and distance
    children: Array  # (K, 2): in front, behind
    heads: Array  # (models, 4): the root for each hull; model 0 is the world
    boxes: Array  # (models, 2, 3)
    entities: list[Entity]

    def model_of(self, entity: Entity) -> int:
        """The entity's own brush model, or 0 when it has none."""
        name = entity.get("model", "")
        model = int(_number(name[1:])) if name.startswith("*") else 0
        return model if 0 < model < len(self.heads) else 0

    def box_of(self, entity: Entity) -> Array:
        box: Array = self.boxes[self.model_of(entity)] + entity.origin
        return box

    def all(self, *kinds: str) -> list[Entity]:
        return [entity for entity in self.entities if entity.kind in kinds]

    def brushes(self, *kinds: str) -> list[Entity]:
        return [entity for entity in self.all(*kinds) if self.model_of(entity)]


def read_bsp(data: bytes) -> Bsp:
    if len(data) > MAX_MAP_BYTES:
        raise CobotError(f"the map is larger than {MAX_MAP_BYTES >> 20} MB")
    if len(data) < _HEADER.size:
        raise CobotError("too short to be a map")
    if (version := _HEADER.unpack_from(data)[0]) != VERSION:
        raise CobotError(f"not a Counter-Strike 1.6 map: its BSP version is {version}, not {VERSION}")
    planes, nodes, clipnodes, leaves, models = (_records(data, name) for name in _LUMPS)
    if not len(models):
        raise CobotError("the map has no world model")
    used = np.concatenate([nodes["plane"], clipnodes["plane"]])
    _require(((used >= 0) & (used < len(planes))).all(), "a node names a plane that is not there")
    tree_planes = np.ascontiguousarray(planes["plane"][used])
    _require((abs(tree_planes) <= (1.01, 1.01, 1.01, 1e6)).all(), "a plane is out of range")
    _require((abs(models["box"]) <= 1e6).all(), "a model's bounds are out of range")

    point, clip = nodes["children"].astype(np.int32), clipnodes["children"].astype(np.int32)
    clip[clip < -16] += 1 << 16  # large maps use the sign bit for more nodes
    heads = models["heads"].astype(np.int32)
    contents = leaves["contents"]
    _require((contents < 0).all(), "a leaf has no contents")
    for tree in (point, heads[:, 0]):
        _require(((tree >= -len(leaves)) & (tree < len(nodes))).all(), "a node's child is not there")
        tree[tree < 0] = contents[-1 - tree[tree < 0]]
    _require((clip < len(clip)).all(), "a clipnode's child is not there")
    hulls = heads[:, 1:]
    hulls[hulls >= len(clip)] = EMPTY  # how compilers mark a model that has no hull
    for tree in (clip, hulls):
        tree[tree >= 0] += len(nodes)
    children = np.concatenate([point, clip])
    _check_depth(children)
    return Bsp(tree_planes, children, heads, models["box"].astype(np.float64), _entities(data))


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise CobotError(f"the map is damaged: {fault}")


def _lump(data: bytes, index: int, name: str) -> bytes:
    offset, length = struct.unpack_from("<ii", data, 4 + 8 * index)
    _require(offset >= 0 and 0 <= length <= len(data) - offset, f"its {name} lie outside the file")
    return data[offset : offset + length]


def _records(data: bytes, name: str) -> Array:
    index, record = _LUMPS[name]
    lump = _lump(data, index, name)
    _require(len(lump) % record.itemsize == 0, f"its {name} end in the middle of one")
    _require(len(lump) // record.itemsize <= MAX_RECORDS, f"it has more than {MAX_RECORDS} {name}")
    return np.frombuffer(lump, record)


def _check_depth(children: Array) -> None:
    """Strips the top level again and again. A tree runs out of nodes, and a loop never does."""
    level = np.arange(len(children))
    for _ in range(MAX_DEPTH):
        below = np.zeros(len(children) + 1, np.bool_)
        below[np.maximum(children[level], -1)] = True
        deeper = np.flatnonzero(below[:-1])
        if len(deeper) == len(level):
            break
        level = deeper
    _require(not len(level), "a tree loops or is too deep")


def _entities(data: bytes) -> list[Entity]:
    lump = _lump(data, 0, "entities")
    _require(len(lump) <= MAX_ENTITY_BYTES, f"its entities take more than {MAX_ENTITY_BYTES >> 20} MB")
    entities: list[Entity] = []
    words: list[str] = []
    for token in _TOKEN.finditer(lump.partition(b"\0")[0].decode("latin-1")):
        if token[2] is None:
            words.append(token[1])
            continue
        if token[2] == "}":
            entities.append(Entity(zip(words[::2], words[1::2], strict=False)))
        _require(len(entities) <= MAX_ENTITIES, f"it has more than {MAX_ENTITIES} entities")
        words = []
    return entities
