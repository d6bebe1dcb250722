"""The compiled diagram of plays: each bot's list for a menu, and learning from a finished play.

Cases revise the tables by the thesis's fractional updating (section 3.5). What was hidden at the call shares
the case by its probability.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.resources import files
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from cobot.social.diagrams.cells import CELLS, Bools, Floats, Ints
from cobot.social.diagrams.honest_range import HonestRange, MenuLists
from cobot.social.diagrams.plays.facts import MOMENTS, ROLES, SITUATION, STATES, Facts, PlayCase, Private
from cobot.social.diagrams.plays.win_chance import FEATURES, rifle_worth, swing
from cobot.social.diagrams.tables import SCORE, CaseCounts
from cobot.support.model_files import Arrays, Format

FILE_FORMAT = Format("play tables", 1)
SAMPLE = 40.0
"""Cases that a shipped value counts for."""
POINTS = 100.0
"""A list is in percentage points of the chance to win the round."""
HONEST_STAKE = 0.8
"""Points that an honest bot gives for one unit of its own outcome, which runs from -1 to 1. Going first costs
it about half a unit, so it accepts that whenever the team gains half a point."""
TRICKSTER_STAKE = 10.0
TRICKSTER_LOYALTY = 0.1
"""A trickster's weights on its own outcome and on the team's points. It would go first for 50 points."""
POOR, FAIR, GOOD = range(len(STATES["fitness"]))


def _sizes(*nodes: str) -> tuple[int, ...]:
    return tuple(len(STATES[node]) for node in nodes)


GROUP_SHAPE = _sizes(*SITUATION, "enemies_there", "enemy_pace")
OWN_SHAPE = (len(ROLES), *_sizes("fitness"))
_GROUP_CELLS, _OWN_CELLS = int(np.prod(GROUP_SHAPE)), int(np.prod(OWN_SHAPE))
MOST_PLAYS = CELLS // (_GROUP_CELLS + _OWN_CELLS) - 1


class MenuOption(NamedTuple):
    play: str
    first: int  # a seat in the squad
    roles: tuple[str, ...]  # by seat


def goes_first(menu: Sequence[MenuOption]) -> Bools:
    """[seat, option]."""
    first: Bools = np.array([option.first for option in menu]) == np.arange(len(menu[0].roles))[:, None]
    return first


class PlayLists(NamedTuple):
    lists: MenuLists
    team: Floats
    """Each option's worth to the team alone, given all that its bots know."""
    if_poor: Floats
    """[seat, option]: each one's sincere list if its fitness were poor."""


def staked(points: Floats, own: Floats) -> tuple[Floats, Floats]:
    """Utilities as an honest bot and as a trickster, from the team's points and a bot's own outcome."""
    return points + HONEST_STAKE * own, TRICKSTER_LOYALTY * points + TRICKSTER_STAKE * own


@dataclass(frozen=True, eq=False)
class PlayTables:
    plays: tuple[str, ...]
    """Saved cases are numbered by this order, so a new play goes at the end."""
    weights: Floats
    """Of the chance to win."""
    enemies_there: Floats
    """P(enemies_there | moment, signs, usual_count, heard)."""
    enemy_pace: Floats
    """P(enemy_pace | moment, usual_pace)."""
    group: Floats
    """The expected swing, by play, SITUATION, enemies_there and enemy_pace."""
    own: Floats
    """A bot's expected score, by play, role and fitness."""
    survival: Floats
    """P(it lives), by play and role."""
    first: Floats
    """What the fitness of the bot who goes first adds to the swing, by moment and fitness."""
    average: Floats
    """Each play's mean swing over all of a side's situations, by play and side."""

    @staticmethod
    @cache
    def shipped() -> "PlayTables":
        data = (files("cobot.social") / "data" / "plays.npz").read_bytes()
        return PlayTables.from_arrays(FILE_FORMAT.unpack(data, "the shipped play tables"))

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        plays = tuple(arrays.text("plays").split("\n"))
        if len(plays) > MOST_PLAYS:
            raise arrays.damaged(f"it has more than {MOST_PLAYS} plays")
        moments = len(MOMENTS)
        return cls(
            plays,
            arrays.numbers("weights", FEATURES),
            arrays.numbers(
                "enemies_there", moments, *_sizes("signs", "usual_count", "heard", "enemies_there")
            ),
            arrays.numbers("enemy_pace", moments, *_sizes("usual_pace", "enemy_pace")),
            arrays.numbers("group", len(plays), *GROUP_SHAPE),
            arrays.numbers("own", len(plays), *OWN_SHAPE),
            arrays.numbers("survival", len(plays), len(ROLES)),
            arrays.numbers("first", moments, *_sizes("fitness")),
            arrays.numbers("average", len(plays), *_sizes("side")),
        )

    @property
    def arrays(self) -> dict[str, ArrayLike]:
        """Values are rounded, so that they are the same on any CPU."""
        tables = {
            name: np.round(table, 4) for name, table in vars(self).items() if isinstance(table, np.ndarray)
        }
        return {"plays": "\n".join(self.plays), **tables}

    def unlearned(self) -> Self:
        """Tables that can still value a state of the round, but know nothing of any play."""
        learned = ("group", "own", "first", "average")
        blanks = {name: np.zeros_like(getattr(self, name)) for name in learned}
        return replace(self, survival=np.full_like(self.survival, 0.5), **blanks)

    def mean_swing(self, play: str, terrorists: bool) -> float:
        """0 for a play that the tables have not learned."""
        return float(self.average[self.plays.index(play), int(terrorists)]) if play in self.plays else 0.0

    def beliefs(self, facts: Facts, heard: Sequence[bool]) -> Floats:
        """For each bot, P(enemies_there, enemy_pace | what it knows)."""
        known, moment = facts.states(), MOMENTS.index(facts.moment)
        there = self.enemies_there[moment, known["signs"], known["usual_count"], np.array(heard, np.intp)]
        return np.asarray(np.multiply.outer(there, self.enemy_pace[moment, known["usual_pace"]]))

    def lists(
        self, cases: CaseCounts, facts: Facts, menu: Sequence[MenuOption], private: Sequence[Private]
    ) -> PlayLists:
        """Mates know who needs his gun and who is in poor shape. The rest they can only guess."""
        plays = np.array([self._numbers.get(option.play, -1) for option in menu])
        roles = np.array([[ROLES.index(role) for role in option.roles] for option in menu]).T
        fitness = np.array([each.fitness_state for each in private])
        worth, group_cells, own_cells = self._cells
        situation = tuple(facts.states()[node] for node in SITUATION)

        def revised(cells: Ints) -> Floats:
            counts = cases.counts[cells]
            scores: Floats = (SAMPLE * worth[cells] + counts @ SCORE) / (SAMPLE + counts.sum(axis=-1))
            return scores

        beliefs = self.beliefs(facts, [False, True])
        by_hearing = POINTS * np.einsum("hij,oij->ho", beliefs, revised(group_cells[(plays, *situation)]))
        # The next arrays are [seat, option, fitness]. Only a bot's own list counts his fitness and his gun.
        # Lists are averaged, so he counts them as many times as there are bots.
        needs_gun = np.array([each.needs_gun for each in private])[:, None]
        gun = needs_gun * self.rifle_worth * (self.survival[plays, roles] * (plays >= 0) - 0.5)
        first = goes_first(menu)[..., None] * self.first[MOMENTS.index(facts.moment)]
        mine = POINTS * len(private) * (first + gun[..., None])
        honest, selfish = staked(mine, revised(own_cells[plays, roles]))

        seats, shared = np.arange(len(private)), by_hearing[[int(each.heard) for each in private]]
        best, worst = (np.where(fitness == POOR, POOR, state) for state in (GOOD, FAIR))
        at_best, at_worst = honest[seats, :, best], honest[seats, :, worst]
        honest_range = HonestRange(
            usual=by_hearing[0] + at_best,
            low=by_hearing.min(axis=0) + np.minimum(at_best, at_worst),
            high=by_hearing.max(axis=0) + np.maximum(at_best, at_worst),
            selfish=TRICKSTER_LOYALTY * by_hearing[0] + selfish[seats, :, best],
        )
        sincere = shared + honest[seats, :, fitness]
        lists = MenuLists(sincere, TRICKSTER_LOYALTY * shared + selfish[seats, :, fitness], honest_range)
        return PlayLists(lists, (shared + mine[seats, :, fitness]).mean(axis=0), shared + honest[..., POOR])

    def learn(self, cases: CaseCounts, case: PlayCase) -> None:
        if case.play not in self._numbers:
            return
        play, (_, group_cells, own_cells) = self._numbers[case.play], self._cells
        situation = tuple(case.facts.states()[node] for node in SITUATION)
        beliefs = self.beliefs(case.facts, [any(each.heard for each in case.private)])
        outcomes = outcome_shares(swing(self.weights, case)).tolist()
        for cell, share in zip(
            group_cells[(play, *situation)].ravel().tolist(), beliefs.ravel().tolist(), strict=True
        ):
            for outcome, part in enumerate(outcomes):
                if part:
                    cases.add(cell, outcome, share * part)
        for role, known, own in zip(case.roles, case.private, case.own, strict=True):
            cases.add(int(own_cells[play, ROLES.index(role), known.fitness_state]), own)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {play: number for number, play in enumerate(self.plays)}

    @cached_property
    def rifle_worth(self) -> float:
        return rifle_worth(self.weights)

    @cached_property
    def _cells(self) -> tuple[Floats, Ints, Ints]:
        """Each cell's value, and the cells' numbers by play. A last row, of zeros, is for an unknown play."""
        count = len(self.plays)
        worth = np.zeros((count + 1, _GROUP_CELLS + _OWN_CELLS))
        worth[:count] = np.hstack([self.group.reshape(count, -1), self.own.reshape(count, -1)])
        numbers = np.arange(worth.size, dtype=np.intp).reshape(worth.shape)
        group, own = np.split(numbers, [_GROUP_CELLS], axis=1)
        return worth.ravel(), group.reshape(-1, *GROUP_SHAPE), own.reshape(-1, *OWN_SHAPE)


def outcome_shares(score: float) -> Floats:
    """Splits a score from -1 to 1 between the two outcomes on either side of it, so that its mean is kept."""
    return np.array([np.interp(score, SCORE, corner) for corner in np.eye(len(SCORE))])
