"""Generalises from the cases played to the cells that play seldom reaches.

Source: section 7.3, which inflates a thousand rounds "through a huge number of similar cases" without
saying how. We fit a ridge-penalised ordered logit to the cases, and let it stand for generated cases.
"""

from collections.abc import Iterable

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from cobot.social.diagrams import cells
from cobot.social.diagrams.cells import (
    GUNS_AND_ROLES,
    LEVELS,
    MAX_SQUAD,
    SUPPRESS,
    Floats,
    GunAndRole,
    Outcome,
    Reach,
)

GENERATED_CASES = 300.0
"""Cases that the fitted model counts for in each cell, beside the cell's real ones."""
RIDGE = 8.0
"""Precision of the prior on each weight, in log-odds."""


def _one_hot(index: int, size: int) -> list[float]:
    return [float(index == state) for state in range(size)]


def _parts(parts: Iterable[GunAndRole], far: int, enemy: int) -> Floats:
    """What guns and roles add: a role's effect, and its departures by gun, distance and enemy weapon."""
    total = np.zeros(4 * len(cells.GUNS) + 3 + len(Reach))
    for weapon, role in parts:
        sign = 0.5 if role == SUPPRESS else -0.5
        gun = np.array(_one_hot(weapon, len(cells.GUNS)))
        at_range = np.outer(_one_hot(far, 2), gun).ravel()
        context = [2.0, *_one_hot(far, 2), *_one_hot(enemy, len(Reach))]
        total += np.concatenate([gun * 2, gun * sign, at_range * sign, np.multiply(context, sign)])
    return total


def _context(size: int, far: int, enemy: int) -> Floats:
    """These features matter more than any one role's effect, so they are scaled up to be penalised less."""
    return np.array([3 * x for x in (*_one_hot(size - 1, MAX_SQUAD), far, *_one_hot(enemy, len(Reach)))])


def _group_features(lineup: tuple[GunAndRole, ...], far: int, enemy: int) -> Floats:
    mixed = len({role for _, role in lineup}) > 1
    return np.concatenate(
        [_context(len(lineup), far, enemy), _parts(lineup, far, enemy) / len(lineup), [mixed]]
    )


def _own_features(own: GunAndRole, mates: tuple[GunAndRole, ...], far: int, enemy: int) -> Floats:
    theirs = _parts(mates, far, enemy) / max(1, len(mates))
    # Hanging back may be safe only while somebody else draws the fire.
    screened = own[1] == SUPPRESS and any(role != SUPPRESS for _, role in mates)
    return np.concatenate(
        [_context(len(mates) + 1, far, enemy), _parts([own], far, enemy), theirs, [screened]]
    )


def _strategy_features(
    weapons: tuple[int, ...], suppressors: int, far: int, ours: int, theirs: int
) -> Floats:
    share = suppressors / len(weapons)
    guns = np.bincount(weapons, minlength=len(GUNS_AND_ROLES) // 2) / len(weapons)
    sides = np.concatenate([guns, _one_hot(far, 2), _one_hot(ours, LEVELS), _one_hot(theirs, LEVELS)])
    size = _one_hot(len(weapons) - 1, MAX_SQUAD)
    return np.concatenate([size, 3 * sides, sides * (share - 0.5), [2 * share - 1, 0 < share < 1]])


def _fit(features: Floats, counts: Floats) -> Floats:
    """P(outcome) for each row of features."""
    cuts = len(Outcome) - 1
    even = np.array([-np.log(3), np.log(np.log(3)), np.log(np.log(3))])

    def predict(weights: Floats, rows: Floats) -> Floats:
        first, *gaps = weights[:cuts] + even
        below = expit(first + np.cumsum([0, *np.exp(gaps)]) - (rows @ weights[cuts:])[:, None])
        chances: Floats = np.diff(below, prepend=0, append=1)
        return chances

    seen = counts.any(axis=1)
    rows, seen_counts = features[seen], counts[seen]

    def cost(weights: Floats) -> float:
        likelihood = np.sum(seen_counts * np.log(predict(weights, rows) + 1e-12))
        penalty = RIDGE * weights[cuts:] @ weights[cuts:] + weights[:cuts] @ weights[:cuts]
        return float(penalty / 2 - likelihood)

    return predict(minimize(cost, np.zeros(cuts + features.shape[1]), method="L-BFGS-B").x, features)


def generalise(counts: Floats) -> Floats:
    """P(outcome | cell) for every cell, from the counts of some."""
    features = (
        (cells.GROUP, lambda row, *rest: _group_features(cells.LINEUPS[row], *rest)),
        (cells.OWN, lambda row, *rest: _own_features(*cells.SEATS[row], *rest)),
        (cells.STRATEGY, lambda row, *rest: _strategy_features(*cells.STRATEGIES[row], *rest)),
    )
    inflated = counts.copy()
    for table, describe in features:
        rows = np.array([describe(*index) for index in np.ndindex(table.shape)])  # type: ignore[no-untyped-call]
        inflated[table.ravel()] += GENERATED_CASES * _fit(rows, counts[table.ravel()])
    outcomes: Floats = inflated / inflated.sum(axis=1, keepdims=True)
    return outcomes
