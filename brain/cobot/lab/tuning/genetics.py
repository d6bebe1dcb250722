"""The genetic algorithm's operators, on rows of bits.

Source: Cole, Louis and Miles, "Using a Genetic Algorithm to Tune First-Person Shooter Bots", Table IV.
Like them, we take only its selection from CHC.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Bits = NDArray[np.bool_]
Floats = NDArray[np.float64]

CROSSOVER = 0.95
MUTATION = 0.1
"""Of each bit."""


def breed(parents: Bits, rng: np.random.Generator) -> Bits:
    """As many children, from random pairs by two-point crossover."""
    children: Bits = rng.permutation(parents)
    for first in range(0, len(children) - 1, 2):
        if rng.random() < CROSSOVER:
            start, end = np.sort(rng.choice(children.shape[1] + 1, 2, replace=False))
            children[[first, first + 1], start:end] = children[[first + 1, first], start:end]
    children ^= rng.random(children.shape) < MUTATION
    return children


def survivors(parents: Sequence[int], children: Sequence[int], fitness: Floats) -> list[int]:
    """The fittest of both, best first, as many as there are children. All are indexes into `fitness`."""
    return sorted([*children, *parents], key=lambda index: -fitness[index])[: len(children)]


def genes(chromosome: Bits, widths: Sequence[int]) -> list[int]:
    """The numbers that so many bits each stand for, most significant first."""
    parts = np.split(chromosome, np.cumsum(widths)[:-1])
    return [int(part @ (1 << np.arange(len(part))[::-1])) for part in parts]
