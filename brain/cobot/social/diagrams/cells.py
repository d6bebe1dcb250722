"""Numbers every column of the three learned probability tables.

Source: Nielsen, Oddershede and Larsen (2004), sections 7.2 and 8.3. The thesis keeps a column for each
ordered line-up, 6^N of them. Here bots that differ only in their order share one column, a *cell*.

A *distribution* of roles is a number below 2^N: the first bot is the top bit, and 1 means suppress.
"""

from enum import IntEnum
from functools import cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

MAX_SQUAD = 5
ROLES = ("storm", "suppress")
STORM, SUPPRESS = range(2)
LEVEL_NAMES = ("low", "medium", "high")
"""States of health, armour and danger."""
LEVELS = len(LEVEL_NAMES)


class Reach(IntEnum):
    """The range a gun is good at. Only a group of enemies can be mixed."""

    SHORT = 0
    MEDIUM = 1
    LONG = 2
    MIXED = 3


class Outcome(IntEnum):
    TOTAL_LOSS = 0
    PARTIAL_LOSS = 1
    PARTIAL_WIN = 2
    TOTAL_WIN = 3


class Situation(NamedTuple):
    """The evidence at the start of an encounter. Health and armour are the squad's mean, as a level."""

    weapons: tuple[Reach, ...]
    far: bool
    enemy_weapon: Reach
    enemies: int = 1
    health: int = LEVELS - 1
    armor: int = LEVELS - 1


GunAndRole = tuple[int, int]

GUNS = (Reach.SHORT, Reach.MEDIUM, Reach.LONG)
GUNS_AND_ROLES: list[GunAndRole] = list(product(range(len(GUNS)), range(len(ROLES))))
SIZES = range(1, MAX_SQUAD + 1)

# A *line-up* is a squad's guns and roles, in any order. A *seat* is one bot's gun and role, with its mates'
# line-up. A *strategy* is a squad's guns and how many of it suppress.
LINEUPS = [lineup for size in SIZES for lineup in combinations_with_replacement(GUNS_AND_ROLES, size)]
SEATS = [
    (own, mates)
    for n in SIZES
    for mates in combinations_with_replacement(GUNS_AND_ROLES, n - 1)
    for own in GUNS_AND_ROLES
]
STRATEGIES = [
    (weapons, suppressors)
    for size in SIZES
    for weapons in combinations_with_replacement(range(len(GUNS)), size)
    for suppressors in range(size + 1)
]


def _number(first: int, *shape: int) -> Ints:
    return first + np.arange(np.prod(shape), dtype=np.intp).reshape(shape)


GROUP = _number(0, len(LINEUPS), 2, len(Reach))
"""The group's outcome, by line-up, distance and enemy weapon."""
OWN = _number(GROUP.size, len(SEATS), 2, len(Reach))
"""One bot's outcome, by seat, distance and enemy weapon."""
STRATEGY = _number(GROUP.size + OWN.size, len(STRATEGIES), 2, LEVELS, LEVELS)
"""The group's outcome, by weapons and strategy, distance, and the danger each side poses."""
CELLS = GROUP.size + OWN.size + STRATEGY.size

_LINEUP = {lineup: row for row, lineup in enumerate(LINEUPS)}
_SEAT = {seat: row for row, seat in enumerate(SEATS)}
_STRATEGY = {strategy: row for row, strategy in enumerate(STRATEGIES)}


@cache
def distributions(size: int) -> Ints:
    """Each bot's role in each distribution, (2^N, N)."""
    return np.array(list(product((STORM, SUPPRESS), repeat=size)), dtype=np.intp)


def distribution_of(roles: list[int]) -> int:
    return sum(role << bit for bit, role in enumerate(reversed(roles)))


def role_names(distribution: int, size: int) -> list[str]:
    return [ROLES[distribution >> bit & 1] for bit in reversed(range(size))]


@cache
def _rows(weapons: tuple[int, ...]) -> tuple[Ints, Ints]:
    """Rows of GROUP and OWN. Each distinct line-up is sorted once."""
    order = np.argsort(weapons, kind="stable")
    size = len(weapons)
    if list(weapons) != sorted(weapons):
        group, own = _rows(tuple(sorted(weapons)))
        moved = distributions(size)[:, order] @ (1 << np.arange(size)[::-1])
        return group[moved], own[np.argsort(order)][:, moved]
    lineups = [list(zip(weapons, roles, strict=True)) for roles in distributions(size).tolist()]
    return (
        np.array([_LINEUP[tuple(sorted(parts))] for parts in lineups]),
        np.array([[_SEAT[p[i], tuple(sorted(p[:i] + p[i + 1 :]))] for p in lineups] for i in range(size)]),
    )


@cache
def prepare() -> None:
    """Works every line-up out now, so that no tick has to."""
    for size in SIZES:
        for weapons in product(GUNS, repeat=size):
            _rows(weapons)


def group_cells(situation: Situation) -> Ints:
    """A cell for each distribution, (2^N,)."""
    return GROUP[:, int(situation.far), situation.enemy_weapon][_rows(situation.weapons)[0]]


def own_cells(situation: Situation) -> Ints:
    """A cell for each bot and distribution, (N, 2^N)."""
    return OWN[:, int(situation.far), situation.enemy_weapon][_rows(situation.weapons)[1]]


def strategy_cells(situation: Situation) -> Ints:
    """A cell for each number of suppressors, our danger and the enemy's, (N + 1, LEVELS, LEVELS)."""
    first = _STRATEGY[tuple(sorted(situation.weapons)), 0]
    return STRATEGY[first : first + len(situation.weapons) + 1, int(situation.far)]
