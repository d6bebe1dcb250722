"""Writes tiny .bsp maps for tests: a walled hall, with boxes, ramps and entities put in it.

The floor is at height 0. `bomb_map()`, `hostage_map()` and the others give ready-made maps' bytes, and
`baked(bomb_map)` bakes one once for all tests.
"""

import struct
from functools import cache

import numpy as np

from cobot.world.bake.atlas_builder import bake

HULLS = [(0, 0, 0), (16, 16, 36), (32, 32, 32), (16, 16, 18)]
SOLID, WATER = -2, -3


def _box_planes(low, high):
    axes = np.eye(3)
    return [(axes[i], high[i]) for i in range(3)] + [(-axes[i], -low[i]) for i in range(3)]


class TinyMap:
    """A hall from (0, 0, 0) to (width, depth, height). Methods return the map, so that they chain."""

    def __init__(self, width=1024, depth=512, height=512):
        self.size = (width, depth, height)
        self.world, self.models, self.entities = [], [], [{"classname": "worldspawn"}]
        for axis in range(3):
            for start in (-64, self.size[axis]):
                low, high = [-64] * 3, [side + 64 for side in self.size]
                low[axis], high[axis] = start, start + 64
                self.box(low, high)

    def box(self, low, high):
        self.world.append((_box_planes(low, high), SOLID))
        return self

    def water(self, low, high):
        self.world.append((_box_planes(low, high), WATER))
        return self

    def ramp(self, low, high):
        """Rises along x."""
        normal = np.array([low[2] - high[2], 0, high[0] - low[0]], float)
        normal /= np.linalg.norm(normal)
        self.world.append(([*_box_planes(low, high), (normal, normal @ low)], SOLID))
        return self

    def wall(self, x, gap=None, sill=0, lintel=None):
        """Across the hall and 16 thick, with an opening from y = gap[0] to gap[1]."""
        _, depth, height = self.size
        if gap is None:
            return self.box((x, 0, 0), (x + 16, depth, height))
        self.box((x, 0, 0), (x + 16, gap[0], height)).box((x, gap[1], 0), (x + 16, depth, height))
        if sill:
            self.box((x, gap[0], 0), (x + 16, gap[1], sill))
        return self.box((x, gap[0], lintel), (x + 16, gap[1], height)) if lintel else self

    def point(self, classname, origin, **keys):
        self.entities.append({"classname": classname, "origin": " ".join(map(str, origin)), **keys})
        return self

    def brush(self, classname, low, high, **keys):
        self.models.append((low, high))
        self.entities.append({"classname": classname, "model": f"*{len(self.models)}", **keys})
        return self

    def spawns(self, t, ct, count=1):
        """Takes the feet of each side's first player; the others stand further along y."""
        for classname, (x, y, z) in (("info_player_deathmatch", t), ("info_player_start", ct)):
            for each in range(count):
                self.point(classname, (x, y + 48 * each, z + 37))
        return self

    def to_bytes(self):
        planes, nodes, clipnodes, models = [], [], [], []

        def tree(solids, hull):
            """Each solid is its planes that are still to be split by, all its planes, and its contents."""
            if not solids:
                return -1 if hull else -2  # leaf 1 is empty
            (sides, every, contents), *others = solids
            if not sides:
                return SOLID if hull else {SOLID: -1, WATER: -3}[contents]
            normal, distance = sides[0]

            def reaching(way):
                shut = tuple(way * axis for axis in normal), way * distance
                return [each for each in others if not any(n == shut[0] and d <= shut[1] for n, d in each[1])]

            children = tree(reaching(1), hull), tree([(sides[1:], every, contents), *reaching(-1)], hull)
            if min(normal) == -1:  # Compilers turn these round, which decides whose side the plane itself is.
                normal, distance, children = np.negative(normal), -distance, children[::-1]
            planes.append(struct.pack("<4fi", *normal, distance, 3))
            records = clipnodes if hull else nodes
            records.append(struct.pack("<i2h", len(planes) - 1, *children) + bytes(0 if hull else 16))
            return len(records) - 1

        def grown(solids, hull):
            for sides, contents in sorted(solids, key=lambda solid: -solid[1]):
                sides = [(tuple(n.tolist()), float(d + abs(n) @ HULLS[hull])) for n, d in sides]
                if contents == SOLID or not hull:
                    yield sides, sides, contents

        shapes = [([(_box_planes(*box), SOLID)], box) for box in self.models]
        for solids, (low, high) in [(self.world, ((0, 0, 0), self.size)), *shapes]:
            heads = [tree(list(grown(solids, hull)), hull) for hull in range(4)]
            models.append(struct.pack("<9f7i", *low, *high, 0, 0, 0, *heads, 0, 0, 0))
        text = "".join(
            "{\n" + "".join(f'"{key}" "{value}"\n' for key, value in entity.items()) + "}\n"
            for entity in self.entities
        )
        leaves = [struct.pack("<2i20x", contents, -1) for contents in (SOLID, -1, WATER)]
        lumps = {0: [text.encode(), b"\0"], 1: planes, 5: nodes, 9: clipnodes, 10: leaves, 14: models}
        header, body = struct.pack("<i", 30), b""
        for index in range(15):
            lump = b"".join(lumps.get(index, []))
            header += struct.pack("<2i", 124 + len(body), len(lump))
            body += lump
        return header + body


def _lanes():
    """3072 by 2048: T at the west end and CT at the east, three lanes between, and two crossings."""
    hall = TinyMap(3072, 2048, 256).spawns((128, 928, 0), (2944, 928, 0), count=5)
    for west, east in ((384, 1152), (1344, 2048), (2624, 2752)):
        hall.box((west, 448, 0), (east, 896, 256)).box((west, 1152, 0), (east, 1600, 256))
    return hall.box((1600, 896, 0), (1664, 1056, 256)).box((2752, 800, 0), (2784, 1248, 256))


@cache
def bomb_map():
    """Site A is in the north-east and B in the south-east, each with a crate."""
    hall = _lanes()
    for south in (1664, 64):
        hall.brush("func_bomb_target", (2176, south, 0), (2560, south + 320, 128))
        hall.box((2400, south + 96, 0), (2464, south + 160, 48))
    return hall.to_bytes()


def hostage_map():
    """Four hostages by the T spawn; the rescue zone is round the CT spawn."""
    hall = _lanes().brush("func_hostage_rescue", (2816, 800, 0), (3072, 1248, 128))
    for each in range(4):
        hall.point("hostage_entity", (96 + 64 * each, 1900, 1))
    return hall.to_bytes()


def vip_map():
    hall = _lanes().point("info_vip_start", (3008, 1024, 37))
    return hall.brush("func_vip_safetyzone", (0, 0, 0), (256, 256, 128)).to_bytes()


def escape_map():
    return _lanes().brush("func_escapezone", (2816, 0, 0), (3072, 256, 128)).to_bytes()


def fight_map():
    """No objective, and an AK-47 on the floor by each spawn."""
    hall = _lanes()
    for x in (256, 2880):
        hall.point("armoury_entity", (x, 1024, 8), item=4, count=5)
    return hall.to_bytes()


@cache
def baked(make_map):
    return bake(make_map())
