"""Fits the bridge's hand to players' view tracks, as `cobot train aim` fits a style's.

python benchmarks/hand.py TRACKS.npz

Its `samples` has the columns track, time, yaw and pitch. `game` and `player` have an entry for each track.
"""

from itertools import compress
from pathlib import Path

import numpy as np
import typer
from msgspec.structs import astuple

from cobot.lab.aiming.hand_fitting import ViewTrack, fit_hand
from cobot.wire.messages import Hand


def main(file: Path) -> None:
    """Prints a Markdown table. The halves share no player, so they show how stable the numbers are."""
    data = np.load(file)
    samples, games, half = (
        data["samples"],
        data["game"],
        np.unique(data["player"], return_inverse=True)[1] % 2,
    )
    rows = np.split(samples[:, 1:4].astype(float), np.flatnonzero(np.diff(samples[:, 0])) + 1)
    groups = {"All": half >= 0, "One half": half == 0, "The other": half == 1}
    print("| Players |", " | ".join(Hand.__struct_fields__), "|\n|---" + "|---" * len(astuple(Hand())) + "|")
    for name, chosen in (groups | {game: games == game for game in np.unique(games)}).items():
        if hand := fit_hand(ViewTrack(*track.T) for track in compress(rows, chosen)):
            print(f"| {name} |", " | ".join(f"{number:.3g}" for number in astuple(hand)), "|")


if __name__ == "__main__":
    typer.run(main)
