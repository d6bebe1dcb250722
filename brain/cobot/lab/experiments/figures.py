"""Draws the thesis's figures 9.2 and 10.1 from our runs, and each set-up's rounds won."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cobot.lab.experiments.findings import Record
from cobot.lab.experiments.setups import SETUPS
from cobot.social.settings import Personality

TRUST_ENCOUNTERS = 40
PROBING_ENCOUNTERS = 150


@contextmanager
def chart(file: Path, title: str, across: str, up: str) -> Iterator[Axes]:
    figure = Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    axes.set(title=title, xlabel=across, ylabel=up)
    axes.grid(alpha=0.3)
    yield axes
    axes.legend(fontsize="small")
    figure.savefig(file, dpi=110)


def _plot(axes: Axes, values: list[float], label: str) -> None:
    axes.plot(range(1, len(values) + 1), values, label=label)


def draw(found: Mapping[str, Record], folder: Path) -> list[Path]:
    """Draws what these set-ups have the data for, and returns the files."""
    files = [folder / "thesis-wins.png"]
    with chart(files[-1], "Rounds won so far", "Rounds played", "Share won") as axes:
        for result in found.values():
            rounds = np.cumsum(result["rounds_by_match"])
            axes.plot(rounds, np.cumsum(result["won_by_match"]) / rounds, ".-", label=result["title"])
    if "trust" in found:
        files.append(folder / "thesis-9.2.png")
        trickster = found["trust"]["trickster"]
        with chart(files[-1], "Two bots' trust in each other", "Encounters together", "Trust") as axes:
            axes.set_ylim(0, 1)
            _plot(axes, trickster["trust_in_mate"][:TRUST_ENCOUNTERS], "The trickster's in an honest mate")
            _plot(axes, trickster["trust_in_trickster"][:TRUST_ENCOUNTERS], "That mate's in the trickster")
    if probers := [found[name] for name in found if Personality.PROBING in SETUPS[name].social.cast]:
        files.append(folder / "thesis-10.1.png")
        with chart(files[-1], "How often the trickster got its way", "Negotiations", "Times so far") as axes:
            for result in probers:
                _plot(axes, result["trickster"]["choices_taken"][:PROBING_ENCOUNTERS], result["title"])
    return files
