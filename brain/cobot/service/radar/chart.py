"""What the page needs of a map, once."""

from typing import Any

import numpy as np

from cobot.world.atlas import GRID, Atlas, Goal
from cobot.world.compiled import Array


def whole(values: Array) -> Any:
    return np.rint(values).astype(int).tolist()


def chart(atlas: Atlas) -> dict[str, Any]:
    """`floor` is three 16-bit numbers for each node: a list that long would hold up the tick's thread."""
    return {
        "grid": GRID,
        "floor": atlas.node_pos.astype("<i2").tobytes(),
        "spots": whole(atlas.spot_pos[:, :2]),
        "zones": [
            whole(atlas.node_pos[goal.nodes, :2]) for goal in atlas.objectives if goal.kind != Goal.HOSTAGE
        ],
        "places": [{"name": name, "pos": whole(pos)} for name, pos in atlas.place_middles()],
    }
