"""Picks each round's objective and lane, learning this opponent's habits as the map goes on.

It is a small influence diagram, solved by hand because that takes one formula: the chance node *habit* (the
objective that the enemy favours) and the decision *plan* lead to *outcome*, whose utility is 1 for a win.
Both tables learn by fractional updating, with fading. The choice is drawn, not maximised, and every plan
keeps a share, so the team stays unpredictable and notices when the enemy changes.
"""

from collections.abc import Sequence

import numpy as np

from cobot.world.compiled import Array

FADING = 0.93  # of past rounds' weight, kept each round
SAMPLE_SIZE = 4.0  # rounds that the first guess counts for
TEMPERATURE = 0.12  # in chance of winning: a plan this much better is drawn e times as often
LEAST_SHARE = 0.3  # of the draw, spread evenly over all plans


class Playbook:
    def __init__(self, first_guess: Array) -> None:
        """`first_guess[plan, habit]` is the chance of winning with that plan against that habit."""
        self._guess = first_guess
        self._wins = np.zeros_like(first_guess)
        self._rounds = np.zeros_like(first_guess)
        self._habits = np.zeros(first_guess.shape[1])

    @property
    def habit(self) -> Array:
        counts: Array = self._habits + 1.0
        return counts / float(counts.sum())

    def expected_wins(self) -> Array:
        table = (self._wins + SAMPLE_SIZE * self._guess) / (self._rounds + SAMPLE_SIZE)
        expected: Array = table @ self.habit
        return expected

    def draw(self, rng: np.random.Generator, fitting: Array | None = None) -> int:
        """`fitting` weighs the plans for this round, with 0 for one that is not possible."""
        open_plans = np.ones(len(self._guess)) if fitting is None else fitting.astype(float)
        weights = open_plans * np.exp(self.expected_wins() / TEMPERATURE)
        shares = LEAST_SHARE * open_plans / open_plans.sum() + (1 - LEAST_SHARE) * weights / weights.sum()
        return int(rng.choice(len(shares), p=shares))

    def learn(self, plan: int, met: Sequence[float], won: bool) -> None:
        """`met` counts the enemies found at each objective this round; it may be all zero."""
        evidence = np.asarray(met, float)
        habit = evidence / evidence.sum() if evidence.any() else self.habit
        self._habits = FADING * self._habits + habit * evidence.any()
        self._wins *= FADING
        self._rounds *= FADING
        self._wins[plan] += habit * won
        self._rounds[plan] += habit
