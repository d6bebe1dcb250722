"""Weighs other brains' cases before they join the pool.

Source: the thesis's "Central statistics server" (section 11.2), which gives no method. A source is compared,
cell by cell, with the rest: the tables, our own cases and the other sources. Whatever disagreement chance
does not explain lowers its weight. Its counts are capped, so claiming more cases gives it no more weight.
"""

from collections.abc import Mapping

import numpy as np

from cobot.social.diagrams.cells import CELLS, Floats
from cobot.social.diagrams.tables import SCORE, RoleTables

MAX_CASES = 200.0
"""The most that one source adds to one cell."""
DISAGREEMENT = 0.35
"""Unexplained difference in score, of a range of 2, at which a source counts half."""
SCORE_VARIANCE = 0.6
"""The variance of one case's score."""
ROUNDS = 3
"""Iterations. Each compares a source with the others at the weights that the last one gave them."""


def _capped(counts: Floats, most: float) -> Floats:
    capped: Floats = counts * (most / np.maximum(counts.sum(axis=1, keepdims=True), most))
    return capped


def weigh_sources(tables: RoleTables, ours: Floats, sources: Mapping[str, Floats]) -> dict[str, float]:
    """A weight from 0 to 1 for each source."""
    capped = {name: _capped(counts, tables.sample) for name, counts in sources.items()}
    weights = dict.fromkeys(sources, 1.0)
    for _ in range(ROUNDS):
        combined = _capped(ours, MAX_CASES) + sum(weights[name] * counts for name, counts in capped.items())
        for name, counts in capped.items():
            cases = counts.sum(axis=1)
            seen = cases > 0
            rest = tables.revised(np.arange(CELLS), combined - weights[name] * counts)
            gap = counts[seen] @ SCORE / cases[seen] - rest[seen]
            by_chance = SCORE_VARIANCE * np.minimum(cases[seen], 1).sum()
            unexplained = max(0.0, cases[seen] @ gap**2 - by_chance) / max(cases.sum(), 1)
            weights[name] = float(1 / (1 + (unexplained / DISAGREEMENT**2) ** 2))
    return weights


def discounted(tables: RoleTables, ours: Floats, sources: Mapping[str, Floats]) -> Floats:
    """Our cases and the sources', each at its weight."""
    pooled = ours.copy()
    for name, weight in weigh_sources(tables, ours, sources).items():
        pooled += weight * _capped(sources[name], MAX_CASES)
    return pooled
