"""The thesis's influence diagrams, and their compilation into tables.

Source: figures 7.3 (strategy), 7.4 (roles), 8.1 and 8.2 (personal). Departures: the roles diagram leaves
out health and armour, which section 7.3 found not to matter, and so shares its outcome table with the
personal diagram's group outcome. The thesis gives no table for danger levels; ours is `_danger`. An enemy's
health and armour cannot be seen, so they are summed out.
"""

from collections.abc import Callable
from itertools import product

import numpy as np

from cobot.social.diagrams import cells
from cobot.social.diagrams.cells import GUNS, LEVELS, MAX_SQUAD, ROLES, Floats, Ints, Reach, Situation
from cobot.social.diagrams.influence_diagram import InfluenceDiagram
from cobot.social.diagrams.tables import LEARNED_SAMPLE, MAIN_STAKE, SCORE, SIDE_STAKE, RoleTables

HONEST, TRICKSTER = range(2)
ENEMY_HEALTH = np.array([0.1, 0.15, 0.75])
ENEMY_ARMOR = np.array([0.35, 0.05, 0.6])


def _names(prefix: str, size: int) -> list[str]:
    return [f"{prefix}_{bot + 1}" for bot in range(size)]


def _role_parents(size: int) -> list[str]:
    return [*_names("weapon", size), "distance", "enemy_weapon", *_names("role", size)]


def _strategy_parents(size: int) -> list[str]:
    return [*_names("weapon", size), "distance", "strategy", "friendly_danger", "enemy_danger"]


def _role_cells(size: int, lookup: Callable[[Situation], Ints]) -> Ints:
    """The cell of each state of `_role_parents`."""
    situations = product(product(GUNS, repeat=size), (False, True), Reach)
    shape = (*[len(GUNS)] * size, 2, len(Reach), *[len(ROLES)] * size)
    return np.reshape([lookup(Situation(*situation)) for situation in situations], shape)


def _group_cells(size: int) -> Ints:
    return _role_cells(size, cells.group_cells)


def _own_cells(size: int, bot: int) -> Ints:
    return _role_cells(size, lambda situation: cells.own_cells(situation)[bot])


def _strategy_cells(size: int) -> Ints:
    """The cell of each state of `_strategy_parents`."""
    situations = product(product(GUNS, repeat=size), (False, True), [Reach.MIXED])
    shape = (*[len(GUNS)] * size, 2, size + 1, LEVELS, LEVELS)
    return np.reshape([cells.strategy_cells(Situation(*situation)) for situation in situations], shape)


def _danger() -> Floats:
    """P(danger | number, health, armour): one fit player is low, two are medium, three or more high."""
    number, health, armor = np.ogrid[1 : MAX_SQUAD + 1, :LEVELS, :LEVELS]
    strength = number * (health + 1) / LEVELS * (0.8 + 0.1 * armor)
    level = np.clip(strength - 1, 0, LEVELS - 1)
    table: Floats = np.maximum(0, 1 - np.abs(level[..., None] - np.arange(LEVELS)))
    # A tiny probability keeps every state possible, so that each can be conditioned on.
    return (table + 1e-6) / (1 + LEVELS * 1e-6)


def _armed(size: int) -> InfluenceDiagram:
    diagram = InfluenceDiagram()
    for weapon in _names("weapon", size):
        diagram.evidence(weapon, len(GUNS))
    diagram.evidence("distance", 2)
    return diagram


def _with_roles(size: int) -> InfluenceDiagram:
    diagram = _armed(size)
    diagram.evidence("enemy_weapon", len(Reach))
    for role in _names("role", size):
        diagram.decision(role, len(ROLES))
    return diagram


def strategy_diagram(size: int, outcomes: Floats) -> InfluenceDiagram:
    """How many should suppress. `outcomes` is P(outcome | cell), here and below."""
    diagram = _armed(size)
    for side in ("friendly", "enemy"):
        diagram.evidence(f"{side}_number", MAX_SQUAD)
    diagram.evidence("friendly_health", LEVELS)
    diagram.evidence("friendly_armor", LEVELS)
    diagram.chance("enemy_health", [], ENEMY_HEALTH)
    diagram.chance("enemy_armor", [], ENEMY_ARMOR)
    for side in ("friendly", "enemy"):
        diagram.chance(f"{side}_danger", [f"{side}_number", f"{side}_health", f"{side}_armor"], _danger())
    diagram.decision("strategy", size + 1)
    diagram.chance("outcome", _strategy_parents(size), outcomes[_strategy_cells(size)])
    diagram.utility("U", ["outcome"], MAIN_STAKE * SCORE)
    return diagram


def roles_diagram(size: int, outcomes: Floats) -> InfluenceDiagram:
    """Who should take which role. The strategy limits which distributions are open."""
    diagram = _with_roles(size)
    diagram.chance("outcome", _role_parents(size), outcomes[_group_cells(size)])
    diagram.utility("U", ["outcome"], MAIN_STAKE * SCORE)
    return diagram


def personal_diagram(size: int, outcomes: Floats, bot: int = 0) -> InfluenceDiagram:
    """One bot's private view. Alone, it has no group and no use for a personality."""
    diagram = _with_roles(size)
    diagram.chance("bot_outcome", _role_parents(size), outcomes[_own_cells(size, bot)])
    if size == 1:
        diagram.utility("UBot", ["bot_outcome"], MAIN_STAKE * SCORE)
        return diagram
    diagram.evidence("personality", 2)
    diagram.chance("group_outcome", _role_parents(size), outcomes[_group_cells(size)])
    diagram.utility("UBot", ["personality", "bot_outcome"], np.outer([SIDE_STAKE, MAIN_STAKE], SCORE))
    diagram.utility("UGroup", ["personality", "group_outcome"], np.outer([MAIN_STAKE, SIDE_STAKE], SCORE))
    return diagram


def compile_tables(outcomes: Floats, sample: float = LEARNED_SAMPLE) -> RoleTables:
    """Solves the diagrams of every squad size, once, for every state of their evidence."""
    utility = np.zeros(cells.CELLS)
    for size in cells.SIZES:
        given = _role_parents(size)
        strategy = strategy_diagram(size, outcomes)
        personal = personal_diagram(size, outcomes)
        utility[_strategy_cells(size)] = strategy.expected_utility("U", _strategy_parents(size))
        utility[_group_cells(size)] = roles_diagram(size, outcomes).expected_utility("U", given)
        utility[_own_cells(size, 0)] = (
            personal.expected_utility("UBot", ["personality", *given])[TRICKSTER]
            if size > 1
            else personal.expected_utility("UBot", given)
        )
    return RoleTables(
        utility / MAIN_STAKE,
        strategy.posterior(["friendly_danger"], ["friendly_number", "friendly_health", "friendly_armor"]),
        strategy.posterior(["enemy_danger"], ["enemy_number"]),
        sample,
    )
