"""Draws an influence diagram from left to right: chance nodes round, decisions square, utilities pointed."""

from pathlib import Path
from statistics import fmean

from matplotlib.figure import Figure

from cobot.social.diagrams.influence_diagram import InfluenceDiagram
from cobot.support.errors import CobotError

_CHANCE = {"boxstyle": "round,pad=0.45,rounding_size=0.9", "facecolor": "#fff2c6"}
_DECISION = {"boxstyle": "square,pad=0.45", "facecolor": "#c9e2ff"}
_UTILITY = {"boxstyle": "darrow,pad=0.3", "facecolor": "#cdeccb"}


def draw(diagram: InfluenceDiagram, file: Path) -> None:
    parents = {node: diagram.parents(node) for node in diagram.network}
    parents |= {node: given for node, (given, _) in diagram.utilities.items()}
    places = _places(parents)
    columns, rows = (1 + max(each) for each in zip(*places.values(), strict=True))
    figure = Figure(figsize=(2.8 * columns, 0.48 * rows + 0.3), layout="constrained")
    axes = figure.add_subplot(xlim=(-0.4, columns - 0.6), ylim=(rows - 0.4, -0.6))
    axes.set_axis_off()
    labels = {}
    for node, place in places.items():
        shape = _UTILITY if node in diagram.utilities else _DECISION if node in diagram.decisions else _CHANCE
        labels[node] = axes.text(*place, node, ha="center", va="center", bbox=shape, parse_math=False)
    for node, given in parents.items():
        for parent in given:
            ends = {"patchA": labels[parent].get_bbox_patch(), "patchB": labels[node].get_bbox_patch()}
            arrow = {"arrowstyle": "-|>", "color": "#666666", **ends}
            axes.annotate("", places[node], places[parent], arrowprops=arrow)
    if file.suffix[1:].lower() not in (kinds := figure.canvas.get_supported_filetypes()):
        raise CobotError(f"{file} must end in one of {', '.join(kinds)}")
    figure.savefig(file, dpi=110)


def _places(parents: dict[str, list[str]]) -> dict[str, tuple[int, float]]:
    """Each node's column and row. Roots that share a child are together, and it is level with them."""
    children = {node: [child for child, given in parents.items() if node in given] for node in parents}
    order = list(parents)
    roots = [node for node in parents if not parents[node]]
    roots.sort(key=lambda node: fmean([order.index(child) for child in children[node]] or [0]))
    places: dict[str, tuple[int, float]] = {node: (0, row) for row, node in enumerate(roots)}
    while waiting := [node for node in parents if node not in places and set(parents[node]) <= places.keys()]:
        column, row = 1 + max(column for column, _ in places.values()), -2.0
        levels = {node: fmean(places[parent][1] for parent in parents[node]) for node in waiting}
        for node in sorted(waiting, key=levels.__getitem__):
            places[node] = column, (row := max(levels[node], row + 2))
    return places
