"""Which play wins where, from the cases that `cobot train plays` kept in a folder.

python benchmarks/plays.py FOLDER

Each figure is a play's mean swing in points of the chance to win the round, less the mean of all the plays
of its moment in that column, with one standard error.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import typer

from cobot.lab.experiments.play_training import read_examples
from cobot.mind.plays import PLAYS
from cobot.social.diagrams.plays.facts import MOMENTS, Example
from cobot.social.diagrams.plays.training import fit_win_chance

FEWEST = 15  # calls, below which no figure is given
COLUMNS: dict[str, Callable[[Example], bool]] = {
    "As T": lambda each: each.case.facts.terrorists,
    "As CT": lambda each: not each.case.facts.terrorists,
    "Against YaPB": lambda each: "Yapb" in each.handicaps[1],
    "Against a fixed team": lambda each: "fixed" in each.handicaps[1],
    "Few expected": lambda each: 0 < each.case.facts.expected < 1.8,
    "Many expected": lambda each: each.case.facts.expected >= 1.8,
}


def main(folder: Path) -> None:
    """Prints a Markdown table."""
    examples = read_examples(folder)
    swings = 100 * fit_win_chance(examples)[1]
    called = np.array([each.case.play for each in examples])
    columns = [np.array([fits(each) for each in examples]) for fits in COLUMNS.values()]
    print(f"| Moment | Play | Calls | {' | '.join(COLUMNS)} |\n|{'---|' * (3 + len(COLUMNS))}")
    for moment in MOMENTS:
        names = [play.name for play in PLAYS if play.moment == moment]
        for name in names:
            cells = []
            for column in columns:
                own, rivals = swings[column & (called == name)], swings[column & np.isin(called, names)]
                enough = len(own) >= FEWEST
                cells.append(
                    f"{own.mean() - rivals.mean():+.0f} ±{own.std() / len(own) ** 0.5:.0f}" if enough else ""
                )
            print(f"| {moment} | {name} | {np.count_nonzero(called == name)} | {' | '.join(cells)} |")


if __name__ == "__main__":
    typer.run(main)
