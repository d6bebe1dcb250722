"""Draws a top-down picture of an atlas."""

from pathlib import Path
from typing import Any

import numpy as np

from cobot.support.errors import CobotError, missing_extra
from cobot.wire.messages import Move, Team
from cobot.world.atlas import BREAKS, GRID, Atlas
from cobot.world.compiled import Array
from cobot.world.importers.hints import Hints

INCHES = 12.0
_MOVE_COLOURS = {
    Move.CROUCH: "darkorange",
    Move.JUMP: "orchid",
    Move.LADDER: "red",
    Move.SWIM: "deepskyblue",
    Move.PRESS: "black",
    Move.LIFT: "saddlebrown",
    Move.TELEPORT: "lime",
}


def draw_atlas(atlas: Atlas, out: Path) -> None:
    axes = _canvas(atlas.node_pos)
    ends = np.stack([atlas.node_pos[atlas.link_from], atlas.node_pos[atlas.link_to]], axis=1)
    _lines(axes, ends[atlas.link_move == Move.WALK], None, None)
    for move, colour in _MOVE_COLOURS.items():
        _lines(axes, ends[atlas.link_move == move], colour, move.name.lower())
    _lines(axes, ends[atlas.link_flags & BREAKS > 0], "gold", "breakable")
    for team, colour in ((Team.T, "firebrick"), (Team.CT, "royalblue")):
        _dots(axes, atlas.spot_pos[atlas.spawns[team]], "o", colour, f"{team.name} spawn")
    for number, goal in enumerate(atlas.objectives):
        _dots(axes, atlas.node_pos[goal.nodes], ".", "crimson", None if number else "objective")
        _dots(axes, atlas.spot_pos[goal.approaches], "X", "black", None if number else "way in")
    _dots(axes, atlas.spot_pos[atlas.sniping > 0.7], "^", "darkgreen", "sniping")
    for name, (x, y) in atlas.place_middles():
        label = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1}
        axes.text(x, y + GRID, name, ha="center", size=9, bbox=label, parse_math=False, zorder=5)
    _save(axes, out)


def draw_hints(hints: Hints, out: Path) -> None:
    ends = np.array([(hinted.start, hinted.end) for hinted in hints.links + hints.forced_links]).reshape(
        -1, 2, 3
    )
    axes = _canvas(ends[:, 0])
    boxes = [(area.low, area.high) for area in hints.floors + hints.forbidden + hints.places]
    corners = [[(a[0], a[1]), (b[0], a[1]), (b[0], b[1]), (a[0], b[1]), (a[0], a[1])] for a, b in boxes]
    _lines(axes, np.pad(np.reshape(corners, (-1, 5, 2)), ((0, 0), (0, 0), (0, 1))), "silver", None)
    _lines(axes, ends, None, None)
    _dots(axes, np.array(hints.cover), "s", "royalblue", "cover")
    _dots(axes, np.array(hints.sniping), "^", "darkgreen", "sniping")
    _save(axes, out)


def _canvas(pos: Array) -> Any:
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise missing_extra("drawing needs matplotlib", "plot") from error
    axes = Figure(figsize=(INCHES, INCHES), layout="constrained").subplots()
    axes.set_aspect("equal")
    axes.update_datalim(pos[:, :2])
    return axes


def _lines(axes: Any, ends: Array, colour: str | None, label: str | None) -> None:
    """With no colour, the lines are shaded by height, and the higher drawn over the lower."""
    from matplotlib.collections import LineCollection

    if not len(ends):
        return
    ends = ends[np.argsort(ends[:, 0, 2])]
    style: dict[str, Any] = {"color": colour} if colour else {"array": ends[:, 0, 2], "cmap": "summer"}
    axes.add_collection(LineCollection(list(ends[:, :, :2]), linewidths=0.7, label=label, **style))


def _dots(axes: Any, pos: Array, marker: str, colour: str, label: str | None) -> None:
    if len(pos):
        axes.scatter(pos[:, 0], pos[:, 1], s=28, marker=marker, color=colour, label=label, zorder=3)


def _save(axes: Any, out: Path) -> None:
    axes.autoscale_view()
    if axes.get_legend_handles_labels()[0]:
        axes.figure.legend(loc="outside lower center", ncols=7, frameon=False)
    try:
        axes.figure.savefig(out, dpi=120, bbox_inches="tight")
    except ValueError as error:
        raise CobotError(f"{out}: {error}") from error
