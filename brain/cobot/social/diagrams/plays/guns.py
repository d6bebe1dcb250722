"""Each bot's list for who gets one gun: a mate's spare rifle, or the team's AWP.

The gun is worth to the team what the chance to win says of a rifle, times how well its bearer will use it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cobot.social.diagrams.cells import Floats
from cobot.social.diagrams.honest_range import HonestRange, MenuLists
from cobot.social.diagrams.plays.tables import POINTS, PlayTables, staked

MOST_EDGE = 0.08
"""The most that skill and form add to a bot's use of a gun, or take from it."""
FAVOURITE_EDGE = 0.1
"""What it adds that the gun is his favourite. Like OWN_GAIN, this is set by hand and not learned."""
OWN_GAIN = 0.25
"""What getting the gun is worth to the bot himself, in units of his own outcome."""


class Candidate(NamedTuple):
    favourite: bool
    """It is the gun that he likes best, as his mates know."""
    edge: float
    """His skill and recent form, which only he knows. 0 is usual."""


def gun_lists(tables: PlayTables, candidates: Sequence[Candidate]) -> MenuLists:
    """Option i gives the gun to the bot in seat i."""
    count, worth = len(candidates), POINTS * tables.rifle_worth
    shared = worth * FAVOURITE_EDGE * np.array([each.favourite for each in candidates])

    def with_edge(edge: Floats | float) -> tuple[Floats, Floats]:
        # Lists are averaged, so each counts his own edge as many times as there are bots.
        return staked(shared + count * worth * edge * np.eye(count), OWN_GAIN * np.eye(count))

    usual, usual_selfish = with_edge(0.0)
    honest_range = HonestRange(usual, with_edge(-MOST_EDGE)[0], with_edge(MOST_EDGE)[0], usual_selfish)
    edges = np.clip([each.edge for each in candidates], -MOST_EDGE, MOST_EDGE)
    return MenuLists(*with_edge(edges), honest_range)
