"""Plots how often each personality is accused, against the number of encounters together."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from cobot.lab.detection.samples import KINDS, Samples
from cobot.lab.detection.scores import JUDGED_AFTER, accused
from cobot.social.deception.lie_strategies import UNSEEN
from cobot.social.detection.detector import Detector


def draw(detector: Detector, samples: Samples, file: Path) -> None:
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    verdicts = {
        "The detector accuses": accused(detector, samples),
        "The rules distrust": samples["distrusted"],
    }
    for axes, (title, flagged) in zip(panels, verdicts.items(), strict=True):
        for number, kind in enumerate(KINDS):
            among = samples["kind"] == number
            steps = np.unique(samples["met"][among])
            shares = [flagged[among & (samples["met"] == step)].mean() for step in steps]
            style, label = ("--", f"{kind} (unseen)") if kind in UNSEEN else ("-", kind)
            axes.plot(steps, shares, style, label=label)
        axes.axvline(JUDGED_AFTER, color="grey", linewidth=0.8)
        axes.set(title=title, xlabel="Encounters together")
        axes.grid(alpha=0.3)
    panels[0].set(ylabel="Share of honest mates, in held-out matches")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center", fontsize="small")
    figure.savefig(file, dpi=110)
