"""The map's floor, objectives and place names, which the page fetches once for each game."""

from typing import Any

import numpy as np

from cobot.world.atlas import GRID, Atlas, Goal
from cobot.world.compiled import Array


def rounded_list(values: Array) -> Any:
    return np.rint(values).astype(int).tolist()


def map_data(atlas: Atlas) -> dict[str, Any]:
    """`floor` is packed as 16-bit x, y and z for each node. Building a list would delay the next tick."""
    return {
        "grid": GRID,
        "floor": atlas.node_pos.astype("<i2").tobytes(),
        "spots": rounded_list(atlas.spot_pos[:, :2]),
        "zones": [
            rounded_list(atlas.node_pos[goal.nodes, :2])
            for goal in atlas.objectives
            if goal.kind != Goal.HOSTAGE
        ],
        "places": [{"name": name, "pos": rounded_list(pos)} for name, pos in atlas.place_middles()],
    }
