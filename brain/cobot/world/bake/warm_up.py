"""Bakes a made-up room, so that the bake's code is compiled and loaded before a real map needs it."""

import numpy as np

from cobot.world.bake.atlas_builder import bake_level
from cobot.world.bsp.reader import EMPTY, SOLID, Bsp, Entity
from cobot.world.bsp.tracing import HALF_HEIGHT, HALF_WIDTH
from cobot.world.importers.hints import HintedLink, Hints

ROOM = ((0, 0, 0), (384, 384, 384))
# Each of these calls for compiled code of its own.
BRUSHES = (
    ({"classname": "func_bomb_target"}, ((0, 0, 0), (128, 128, 64))),
    ({"classname": "func_ladder"}, ((0, 192, 0), (4, 224, 128))),
    ({"classname": "func_door", "angle": "-1", "lip": "-100"}, ((288, 288, 0), (384, 384, 8))),
    ({"classname": "func_door", "targetname": "door"}, ((192, 0, 0), (200, 384, 384))),
    ({"classname": "func_button", "target": "door"}, ((128, 380, 40), (144, 384, 56))),
)
POINTS = {"info_player_start": "64 64 37", "info_player_deathmatch": "320 64 37"}
POINTS |= {"hostage_entity": "64 320 1", "armoury_entity": "64 128 1"}


def warm_up() -> None:
    boxes = np.array([ROOM, *(box for _, box in BRUSHES)], np.float64)
    planes, children = [], []
    for model, (low, high) in enumerate(boxes):
        inside, outside, outward = (SOLID, EMPTY, 1) if model else (EMPTY, SOLID, -1)
        for hull, height in enumerate(HALF_HEIGHT):
            margin = outward * np.array([HALF_WIDTH, HALF_WIDTH, height]) * bool(hull)
            sides = zip([*np.eye(3), *-np.eye(3)], [*(high + margin), *(margin - low)], strict=True)
            for side, (normal, distance) in enumerate(sides):
                planes.append([*normal, distance])
                children.append([outside, inside if side == 5 else len(planes)])
    heads = np.arange(0, len(planes), 6, dtype=np.int32).reshape(-1, 4)
    entities = [Entity(keys, model=f"*{model}") for model, (keys, _) in enumerate(BRUSHES, 1)]
    entities += [Entity(classname=kind, origin=origin) for kind, origin in POINTS.items()]
    level = Bsp(np.array(planes, np.float32), np.array(children, np.int32), heads, boxes, entities)
    bake_level(level, Hints(walked_links=[HintedLink((64.0, 64.0, 0.0), (96.0, 64.0, 0.0), None)]))
