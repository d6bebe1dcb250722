"""Play tables in which going first is deadly, and is better done fit. Swinging is safe, but wins less."""

from dataclasses import replace

import numpy as np

from cobot.social.diagrams.plays.facts import ROLES
from cobot.social.diagrams.plays.tables import PlayTables

FILE = ("storm", "trade", "suppress")
POINTS = {"flash": 4.0, "swing": 2.0, "wait": -2.0}


def tables(per_fitness=0.01):
    made = PlayTables.shipped().unlearned()
    for play, points in POINTS.items():
        made.group[made.plays.index(play)] = points / 100
    for role, score in zip(FILE, (-0.3, 0.2, 0.4), strict=True):
        made.own[:, ROLES.index(role)] = score
    made.own[made.plays.index("swing")] += 0.2
    made.first[:] = [-2 * per_fitness, -per_fitness, 0]
    return replace(made, weights=np.eye(len(made.weights))[5])  # Only guns win rounds.
