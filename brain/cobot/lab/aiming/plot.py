"""Draws how the gate divides the work among the experts."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from cobot.lab.aiming.fitting import Samples
from cobot.mind.agent.aiming import features
from cobot.mind.agent.aiming.mixture import Mixture


def _bands(values: np.ndarray, edges: list[float]) -> tuple[np.ndarray, list[str]]:
    return np.digitize(values, edges), [f"<{edges[0]:g}", *(f"{edge:g}+" for edge in edges)]


def draw_gate(mixture: Mixture, samples: Samples, file: Path) -> None:
    shares = mixture.predict(samples.inputs).shares
    gap, distance, rest = features.gap_range_and_rest(samples.inputs)
    panels = {
        "Units off the head": _bands(gap, [8, 16, 32, 64, 128]),
        "Seconds since a shot": _bands(rest, [0.1, 0.2, 0.4, 1]),
        "Range": _bands(distance, [300, 600, 1200]),
        "Weapon used": (samples.outputs[:, : features.TRIGGER].argmax(axis=1), list(features.WEAPONS)),
    }
    scatter = features.units_off(np.exp(mixture.log_scatter).mean(axis=(1, 2)))
    figure = Figure(figsize=(9.6, 5.4), layout="constrained")
    widths = [len(names) for _, names in panels.values()]
    grid = figure.subplots(
        len(features.DECISIONS), len(panels), sharex="col", sharey=True, width_ratios=widths
    )
    for row, decision, theirs in zip(grid, features.DECISIONS, shares.transpose(2, 0, 1), strict=True):
        row[0].set_ylabel(f"Share of the {decision}")
        for axes, (title, (band, names)) in zip(row, panels.items(), strict=True):
            counts = np.maximum(np.bincount(band, minlength=len(names)), 1)
            below = np.zeros(len(names))
            for number, share in enumerate(theirs):
                mean = np.bincount(band, share, len(names)) / counts
                label = f"Expert {number + 1}, whose views scatter by {scatter[number]:.1f} units"
                axes.bar(names, mean, bottom=below, label=label)
                below += mean
            axes.set(xlabel=title, ylim=(0, 1))
            axes.tick_params(labelsize="small")
            axes.label_outer()
    handles, labels = grid[0, 0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside upper center", ncols=3, fontsize="small")
    figure.savefig(file, dpi=90)
