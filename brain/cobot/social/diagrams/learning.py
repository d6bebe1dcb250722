"""Adds finished encounters to the counts that revise the role tables.

Source: the thesis's fractional updating (section 3.5).
"""

from collections.abc import Sequence
from typing import NamedTuple

from cobot.social.diagrams import cells
from cobot.social.diagrams.cells import Outcome, Situation
from cobot.social.diagrams.tables import CaseCounts, RoleTables
from cobot.social.society import Character, Society


class Case(NamedTuple):
    """One finished encounter."""

    situation: Situation
    played: int
    """The distribution of roles."""
    group: Outcome | None
    """None when nobody on either side died."""
    own: tuple[Outcome, ...]
    """Each bot's outcome."""


def pool_case(pool: CaseCounts, tables: RoleTables, case: Case) -> None:
    """Adds a case to all three tables. Danger is uncertain, so its cells share the case by probability."""
    for cell, outcome in zip(cells.own_cells(case.situation)[:, case.played].tolist(), case.own, strict=True):
        pool.add(cell, outcome)
    if case.group is None:
        return
    pool.add(int(cells.group_cells(case.situation)[case.played]), case.group)
    strategies = cells.strategy_cells(case.situation)[case.played.bit_count()].ravel().tolist()
    for cell, share in zip(strategies, tables.danger(case.situation).ravel().tolist(), strict=True):
        if share:
            pool.add(cell, case.group, share)


def learn(society: Society, bots: Sequence[Character], case: Case) -> None:
    """Adds a case to the shared pool, and to the private experience of each bot who took part."""
    pool_case(society.pool, society.tables, case)
    group = int(cells.group_cells(case.situation)[case.played])
    own = cells.own_cells(case.situation)[:, case.played].tolist()
    for bot, cell, outcome in zip(bots, own, case.own, strict=True):
        bot.cases.add(cell, outcome)
        if case.group is not None:
            bot.cases.add(group, case.group)
        bot.traits.encounters += 1
        society.unsaved.add(bot.name)
