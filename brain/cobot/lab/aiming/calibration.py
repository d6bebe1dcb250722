"""Widens or narrows a style's misses until it is an even match for its level, by playing it on a server.

A faithful copy of a teacher is seldom an even match for any level, since his skill may lie anywhere between
two. Source: Robbins and Monro's stochastic approximation, on the logarithm of the spread.

The first level is chosen by hit rate, which says nothing of how soon a teacher fires. No spread makes up for
a slow trigger, so a style that keeps losing moves down a level, and one that keeps winning moves up.
"""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from cobot.lab.aiming.hit_rates import HIT_RATES
from cobot.lab.matches.contestants import Cobot
from cobot.lab.matches.match import MatchSpec
from cobot.lab.matches.series import MatchRunner, schedule
from cobot.mind.agent.aiming.style import FORMAT, WIDEST_SPREAD, AimStyle
from cobot.mind.settings import TeamSettings
from cobot.support.model_files import Format
from cobot.wire.messages import Team

CHECKPOINT = Format("aim calibration", 1)
BOUTS, ROUNDS, SIZE = 10, 10, 3  # a bout is a match on each side
GAIN = 3.0
USUAL_SPREADS = 0.55, 3.0  # A style that needs a spread outside these is at the wrong level.
SETTLING_BOUTS = 3  # the last ones, which keep the level

Bout = Callable[[AimStyle, int], float]
"""Given a style and the bout's number: the share of rounds that it won against its level."""


@dataclass(frozen=True)
class Sparring:
    """A `Bout` on a real server."""

    runner: MatchRunner
    server: Path
    map: str
    seed: int

    def __call__(self, style: AimStyle, number: int) -> float:
        usual, styled = Cobot(style.level), Cobot(style.level, TeamSettings(aim=style))
        seed = self.seed * BOUTS + number
        template = MatchSpec(self.server, self.map, usual, styled, size=SIZE, rounds=ROUNDS, seed=seed)
        results = self.runner.play(schedule(template, [self.map], [Team.T, Team.CT], 2))
        return sum(result.won for result in results) / sum(len(result.rounds) for result in results)


def calibrate(
    style: AimStyle, bout: Bout, checkpoint: Path, progress: Callable[[int, int], None]
) -> tuple[AimStyle, list[float]]:
    """Also gives the share won in each bout. Those in the checkpoint are not played again."""
    task = hashlib.sha256(FORMAT.pack(style.arrays)).hexdigest()
    shares: list[float] = []
    if checkpoint.exists() and (saved := CHECKPOINT.load(checkpoint)).text("task") == task:
        shares = saved.numbers("shares", None).clip(0, 1).tolist()
    level_since = 0  # the first bout at the present level
    for number in range(BOUTS):
        if number == len(shares):
            progress(number, BOUTS)
            shares.append(bout(style, number))
            CHECKPOINT.save(checkpoint, {"task": task, "shares": shares})
        spread = style.spread * math.exp(GAIN * (shares[number] - 0.5) / (number - level_since + 2))
        level = _level_for(style.level, spread) if number < BOUTS - SETTLING_BOUTS else style.level
        if level != style.level:
            spread, level_since = 1.0, number + 1
        style = replace(style, level=level, spread=min(max(spread, 1 / WIDEST_SPREAD), WIDEST_SPREAD))
    checkpoint.unlink()
    return style, shares


def _level_for(level: str, spread: float) -> str:
    """The next level down or up if the style needs that much help or handicap, and there is one."""
    levels = list(HIT_RATES)
    step = (spread > USUAL_SPREADS[1]) - (spread < USUAL_SPREADS[0])
    return levels[min(max(levels.index(level) + step, 0), len(levels) - 1)]
