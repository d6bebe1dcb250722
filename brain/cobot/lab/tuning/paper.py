"""The paper's preset: each bot of one big match is an individual, and its fitness is what it earns.

Source: Cole, Louis and Miles, section III. We depart from it in three ways, each because a few rounds
say little about one bot:
- The odds of buying a gun rise steeply with its gene, so that an individual has clear favourites.
- Fitness is earnings above the mean of the bot's side, since all on a side share its wins.
- Everyone starts with enough money for any gun.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import numpy as np

from cobot.lab.experiments.runner import SHORT_PAUSES
from cobot.lab.matches.contestants import Cobot
from cobot.lab.matches.match import MatchResult, MatchSpec
from cobot.lab.matches.report import mean_interval, score
from cobot.lab.matches.series import schedule
from cobot.lab.tuning.genetics import Bits, Floats, genes
from cobot.lab.tuning.payoffs import payoff
from cobot.lab.tuning.problem import TuningPlan
from cobot.mind.settings import Grenade, TeamSettings
from cobot.wire.messages import Team

WEAPONS = "scout xm1014 mac10 aug ump45 sg550 awp mp5navy m249 m3 m4a1 tmp g3sg1 sg552 ak47 p90".split()  # noqa: SIM905
"""In the order of its Table I."""
GRENADES = get_args(Grenade)
WEAPON_BITS, AGGRESSION_BITS = 10, 15
WIDTHS = [WEAPON_BITS] * len(WEAPONS) + [AGGRESSION_BITS] + [1] * len(GRENADES)
STEEPNESS = 8
RULES = SHORT_PAUSES | {
    "mp_roundtime": "3",
    "mp_startmoney": "8000",
    "mp_friendlyfire": "1",
    "mp_tkpunish": "0",
}


def style(chromosome: Bits) -> dict[str, Any]:
    values = genes(chromosome, WIDTHS)
    preferences, (aggression, *grenades) = values[: len(WEAPONS)], values[len(WEAPONS) :]
    return {
        "weapons": {
            name: round(100 * (preference / (2**WEAPON_BITS - 1)) ** STEEPNESS, 4)
            for name, preference in zip(WEAPONS, preferences, strict=True)
        },
        "aggression": round(aggression / (2**AGGRESSION_BITS - 1), 4),
        "grenades": [name for name, used in zip(GRENADES, grenades, strict=True) if used],
    }


def _name(index: int) -> str:
    return f"Gene{index:02}"


def _team(population: Bits, members: Sequence[int]) -> Cobot:
    styles = {_name(index): style(population[index]) for index in members}
    return Cobot(settings=TeamSettings.model_validate({"tactics": {"styles": styles}}), names=tuple(styles))


def _earnings(result: MatchResult, team: Team) -> float:
    return float(np.mean([payoff(each, result.rounds) for each in result.players if each.team == team]))


class PaperPreset:
    bits = sum(WIDTHS)
    measure = "Dollars a round above the side's mean"

    def __init__(self, plan: TuningPlan, server: Path) -> None:
        self._maps = plan.maps
        self._template = MatchSpec(server, "", Cobot(), size=plan.size, rounds=plan.rounds, cvars=RULES)

    def settings(self, chromosome: Bits) -> dict[str, Any]:
        return {"tactics": {"style": style(chromosome)}}

    def matches(self, children: Bits, generation: int, rng: np.random.Generator) -> list[MatchSpec]:
        us, them = (_team(children, side) for side in rng.permutation(len(children)).reshape(2, -1).tolist())
        template = replace(self._template, us=us, them=them, seed=int(rng.integers(2**32)))
        return schedule(template, [self._maps[generation % len(self._maps)]], [Team.T], 1)

    def scores(self, results: Sequence[MatchResult]) -> list[float]:
        (result,) = results
        above = {p.name: payoff(p, result.rounds) - _earnings(result, p.team) for p in result.players}
        return [above[_name(index)] for index in range(len(above))]

    def fitness(self, chromosomes: Bits, scores: Floats) -> Floats:
        return scores

    def refine_best(self, fittest: Bits, chromosomes: Bits, scores: Floats) -> Bits:
        return fittest

    def trial(self, best: Bits, first: Bits, matches: int, seed: int) -> list[MatchSpec]:
        """Each half of the first generation plays each side in turn."""
        us = Cobot(settings=TeamSettings.model_validate(self.settings(best)))
        halves = [_team(first, half) for half in np.arange(len(first)).reshape(2, -1).tolist()]
        specs = schedule(replace(self._template, us=us, seed=seed), self._maps, [Team.T, Team.CT], matches)
        return [replace(spec, them=halves[number // 2 % 2]) for number, spec in enumerate(specs)]

    def verdict(self, results: Sequence[MatchResult]) -> dict[str, Any]:
        ours = np.array([_earnings(result, result.spec.side) for result in results])
        theirs = np.array([_earnings(result, result.spec.other_side) for result in results])
        low, high = mean_interval((ours - theirs).reshape(-1, 2).mean(axis=1))  # A pair plays both sides.
        figures = score(results) | {
            "payoff": float(ours.mean()),
            "first_generation_payoff": float(theirs.mean()),
            "payoff_lead_interval": [low, high],
        }
        summary = (
            "the best earned ${payoff:.0f} a round to the first generation's ${first_generation_payoff:.0f} "
            "(a lead of {payoff_lead_interval[0]:.0f} to {payoff_lead_interval[1]:.0f}), "
            "and won {won} of {rounds} rounds"
        )
        return figures | {"summary": summary.format_map(figures)}
