"""The general preset: each individual is a whole team's tactics, and its fitness is the rounds it wins."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import combinations
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cobot.lab.experiments.runner import SHORT_PAUSES
from cobot.lab.matches.contestants import Cobot, parse_who
from cobot.lab.matches.match import MatchResult, MatchSpec
from cobot.lab.matches.report import score
from cobot.lab.matches.series import schedule
from cobot.lab.tuning.genetics import Bits, Floats, genes
from cobot.lab.tuning.problem import TuningPlan
from cobot.mind.settings import Tactics, TeamSettings, overlaid
from cobot.support.errors import CobotError
from cobot.world.rules import SIDES

SPACE: dict[str, tuple[Any, ...]] = {
    "stealth": (0.05, 0.5, 2, 32),
    "spacing": (130, 260, 600, 2000),
    "support_range": (0, 300, 700, 1600),
    "post_radius": (400, 750, 1100, 1600),
    "post_range": (300, 650, 1000, 1500),
    "rotate_at": (0.5, 1.5, 2.5, 16),
    "grenades": (False, True),
    "saving": (False, True),
    "armour_first": (False, True),
    "cheap_rifles": (False, True),
    "splitting": (False, True),
    "stacking": (0.0, 0.5, 0.8, 1.0),
    "style.aggression": (0.0, 0.5, 0.75, 1.0),
    "style.weapons": (
        {"mp5navy": 1},
        {},
        {"sg552": 1, "aug": 1},
        {"g3sg1": 1, "sg550": 1},
    ),
}
"""The values tried for each setting under `tactics`, in rising order: two or four of them."""
TRIAL_ROUNDS = 15

PRIOR_DEVIATION = 0.12
"""How far individuals' true shares of rounds won are expected to differ."""
DEFAULT_ADVANTAGE = 0.02
"""The share that leaving a default is expected to cost, before any rounds are played."""
ROUND_VARIANCE = 0.4
"""More than a coin toss's 0.25, since the rounds of a match share an economy."""
SEED_DEVIATION = 0.04
"""What one generation's seeds are expected to add to, or take from, all its shares."""


def _level(value: Any, values: tuple[Any, ...]) -> int:
    return values.index(value) if value in values else -1


class GeneralPreset:
    measure = "Share of rounds won"

    def __init__(self, plan: TuningPlan, server: Path) -> None:
        if unknown := [name for name in plan.only if name not in SPACE]:
            raise CobotError(f"{unknown[0]!r} cannot be tuned: choose from {', '.join(SPACE)}")
        self._plan = plan
        self._space = {name: SPACE[name] for name in SPACE if name in (plan.only or SPACE)}
        self._widths = [len(values).bit_length() - 1 for values in self._space.values()]
        self._defaults = [_level(attrgetter(name)(Tactics()), values) for name, values in self._space.items()]
        self.bits = sum(self._widths)
        self._template = MatchSpec(server, "", parse_who(plan.against), size=plan.size)

    def _levels(self, chromosome: Bits) -> list[int]:
        """In Gray code, so that neighbouring values are one mutation apart."""
        return [gene ^ gene >> 1 for gene in genes(chromosome, self._widths)]

    def settings(self, chromosome: Bits) -> dict[str, Any]:
        tactics: dict[str, Any] = {}
        for (name, values), level in zip(self._space.items(), self._levels(chromosome), strict=True):
            nested = reduce(lambda inner, key: {key: inner}, reversed(name.split(".")), values[level])
            tactics = overlaid(tactics, nested)
        return {"tactics": tactics}

    def _team(self, chromosome: Bits) -> Cobot:
        return Cobot(settings=TeamSettings.model_validate(self.settings(chromosome)))

    def matches(self, children: Bits, generation: int, rng: np.random.Generator) -> list[MatchSpec]:
        """All play both sides, on the same map and seeds."""
        maps = self._plan.maps
        template = replace(
            self._template, rounds=self._plan.rounds, seed=int(rng.integers(2**32)), cvars=SHORT_PAUSES
        )
        pair = schedule(template, [maps[generation % len(maps)]], SIDES, len(SIDES))
        return [replace(spec, us=self._team(child)) for child in children for spec in pair]

    def scores(self, results: Sequence[MatchResult]) -> list[float]:
        shares = np.array([result.won / len(result.rounds) for result in results])
        return [float(pair.mean()) for pair in shares.reshape(-1, len(SIDES))]

    def fitness(self, chromosomes: Bits, scores: Floats) -> Floats:
        return self._fit_model(chromosomes, scores)(chromosomes)

    def refine_best(self, fittest: Bits, chromosomes: Bits, scores: Floats) -> Bits:
        """Hill-climbs from the fittest on predicted fitness, since some of its genes survived by chance."""
        predict, best = self._fit_model(chromosomes, scores), fittest
        genes_at = np.split(np.arange(self.bits), np.cumsum(self._widths)[:-1])
        flips = [()] + [chosen for at in genes_at for n in (1, 2) for chosen in combinations(at, n)]
        changes = np.array([np.isin(np.arange(self.bits), chosen) for chosen in flips])
        while gain := int(predict(best ^ changes).argmax()):
            best = best ^ changes[gain]
        return best

    def _fit_model(self, played: Bits, scores: Floats) -> Callable[[Bits], Floats]:
        """Gives a function that predicts a share of rounds won, from all individuals with similar settings.

        A few rounds alone are mostly luck. The prediction is the mean of a Gaussian process, which expects
        settings to act mainly one by one, and the defaults to be a little better than other values.
        """
        steps = np.array([len(values) - 1 for values in self._space.values()])
        known = np.array([self._levels(chromosome) for chromosome in played])

        def kernel(levels: NDArray[np.int_]) -> Floats:
            alike = sum(
                np.exp(-2 * abs(a[:, None] - b))
                for a, b in zip((levels / steps).T, (known / steps).T, strict=True)
            ) / len(steps)
            return np.asarray(PRIOR_DEVIATION**2 * (alike + alike**3 / 2))

        def prior(levels: NDArray[np.int_]) -> Floats:
            return np.asarray(-DEFAULT_ADVANTAGE * (levels != self._defaults).sum(axis=1))

        generations = np.arange(len(scores)) // self._plan.population
        noise = SEED_DEVIATION**2 * (generations[:, None] == generations)
        noise += ROUND_VARIANCE / (len(SIDES) * self._plan.rounds) * np.eye(len(scores))
        residuals = scores - prior(known)
        weights = np.linalg.solve(kernel(known) + noise, residuals - residuals.mean())

        def predict(chromosomes: Bits) -> Floats:
            levels = np.array([self._levels(chromosome) for chromosome in chromosomes])
            predicted: Floats = residuals.mean() + prior(levels) + kernel(levels) @ weights
            return predicted.round(9)  # The last digit depends on the processor, and must not break ties.

        return predict

    def trial(self, best: Bits, first: Bits, matches: int, seed: int) -> list[MatchSpec]:
        """By the rules of `cobot match`."""
        template = replace(self._template, us=self._team(best), rounds=TRIAL_ROUNDS, seed=seed)
        return schedule(template, self._plan.maps, SIDES, matches)

    def verdict(self, results: Sequence[MatchResult]) -> dict[str, Any]:
        figures = score(results)
        summary = (
            "the best won {won} of {rounds} rounds, {win_rate:.0%} ({interval[0]:.0%} to {interval[1]:.0%})"
        )
        return figures | {"summary": f"{summary.format_map(figures)}, against {self._plan.against}"}
