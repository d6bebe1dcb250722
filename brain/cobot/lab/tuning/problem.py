"""What a run is asked to do, and what the genetic algorithm needs to know of the thing it tunes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import msgspec
import numpy as np

from cobot.lab.matches.match import MatchResult, MatchSpec
from cobot.lab.tuning.genetics import Bits, Floats


class TuningPlan(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """All that decides how a run goes. How long it goes on, and on which machines, is not part of it."""

    preset: str
    sandbox: bool
    maps: tuple[str, ...]
    size: int
    population: int
    rounds: int
    seed: int
    against: str = "cobot"
    only: tuple[str, ...] = ()


class TuningProblem(Protocol):
    bits: int
    measure: str
    """What a score measures, as a label for the plot."""

    def __init__(self, plan: TuningPlan, server: Path) -> None: ...

    def settings(self, chromosome: Bits) -> dict[str, Any]:
        """Team settings, as nested tables."""

    def matches(self, children: Bits, generation: int, rng: np.random.Generator) -> list[MatchSpec]: ...

    def scores(self, results: Sequence[MatchResult]) -> list[float]:
        """Each child's score, from the results of `matches`."""

    def fitness(self, chromosomes: Bits, scores: Floats) -> Floats:
        """Of all the individuals so far, in order of birth."""

    def refine_best(self, fittest: Bits, chromosomes: Bits, scores: Floats) -> Bits:
        """The chromosome to write as the profile."""

    def trial(self, best: Bits, first: Bits, matches: int, seed: int) -> list[MatchSpec]:
        """Matches that test a team of the best individual against its baseline."""

    def verdict(self, results: Sequence[MatchResult]) -> dict[str, Any]:
        """The trial's figures, with a `summary` for people."""
