"""Draws how a run went, as the paper's figure 6 does."""

from pathlib import Path

import numpy as np

from cobot.lab.experiments.figures import chart
from cobot.lab.tuning.run import TuningRun


def draw(run: TuningRun, file: Path) -> None:
    numbers = range(1, len(run.generations) + 1)
    with chart(file, "Fitness by generation", "Generation", run.problem.measure) as axes:
        axes.locator_params(axis="x", integer=True)
        axes.plot(numbers, [each.fitness[0] for each in run.generations], ".-", label="Best")
        axes.plot(numbers, [np.mean(each.fitness) for each in run.generations], ".-", label="Survivors' mean")
        axes.plot(
            numbers, [np.mean(each.scores) for each in run.generations], ".-", label="Children's mean score"
        )
