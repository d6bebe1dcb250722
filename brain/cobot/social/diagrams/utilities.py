"""Looks up the expected utility of each distribution of roles, in the tables and what was learned since.

Source: the thesis's cooperative model (section 7.2) and personal model (8.3).
"""

from collections.abc import Sequence

import numpy as np

from cobot.social.diagrams import cells
from cobot.social.diagrams.cells import Floats, Ints, Situation
from cobot.social.diagrams.honest_range import Expectation
from cobot.social.diagrams.tables import MAIN_STAKE, SIDE_STAKE
from cobot.social.society import Character, Society

LEAST_CASES = 0.001
"""Added to a cell's cases when working out the doubt, which would be 0 in a situation never met."""


class Utilities:
    def __init__(self, society: Society, shares_cases: bool) -> None:
        """With `shares_cases`, a bot's own lists also draw on the pool of all the bots' cases."""
        self._society, self._shares_cases = society, shares_cases
        cells.prepare()

    def of_distributions(self, situation: Situation) -> Floats:
        """To the group, by the roles diagram."""
        return self._pooled(cells.group_cells(situation))

    def of_strategies(self, situation: Situation) -> Floats:
        """Of each number of suppressors, to the group, by the strategy diagram."""
        danger = self._society.tables.danger(situation)
        utilities: Floats = (self._pooled(cells.strategy_cells(situation)) * danger).sum(axis=(1, 2))
        return utilities

    def lists(self, bots: Sequence[Character], situation: Situation) -> tuple[Floats, Floats]:
        """Each bot's sincere list and its selfish list, from its personal diagram, [bot, distribution]."""
        index = _cells_by_seat(situation)
        counts = np.array([bot.cases.counts.take(i, 0) for bot, i in zip(bots, index, strict=True)])
        if self._shares_cases:
            counts += self._society.pool.counts.take(index, 0)
        scores = self._society.tables.revised(index, counts)
        group, own = scores[:, 0], scores[:, 1]
        if len(bots) == 1:
            return MAIN_STAKE * own, MAIN_STAKE * own
        return _staked(group, own), _staked(own, group)

    def expectation(self, bots: Sequence[Character], situation: Situation) -> Expectation:
        """What each bot would have sent from each of its mates' seats."""
        tables, index = self._society.tables, _cells_by_seat(situation)
        pooled = self._society.pool.counts.take(index, 0)
        counts = np.array([bot.cases.counts.take(index, 0) for bot in bots])
        if self._shares_cases:
            counts += pooled
        group, own = np.moveaxis(tables.revised(index, counts), 2, 0)
        # A mate may have been through any of the team's cases, each of which moves a score by about one step.
        doubts = np.sqrt(pooled.sum(axis=-1) + LEAST_CASES) / (tables.sample + counts.sum(axis=-1))
        return Expectation(_staked(group, own), _staked(own, group), _staked(*np.moveaxis(doubts, 2, 0)))

    def _pooled(self, index: Ints) -> Floats:
        return MAIN_STAKE * self._society.tables.revised(index, self._society.pool.counts[index])


def _cells_by_seat(situation: Situation) -> Ints:
    """[seat, 0 for the group's outcome or 1 for the seat's own, distribution]."""
    size = len(situation.weapons)
    index = np.empty((size, 2, 1 << size), np.intp)
    index[:, 0] = cells.group_cells(situation)
    index[:, 1] = cells.own_cells(situation)
    return index


def _staked(main: Floats, side: Floats) -> Floats:
    return MAIN_STAKE * main + SIDE_STAKE * side
