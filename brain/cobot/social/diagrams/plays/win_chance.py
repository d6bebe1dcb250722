"""The chance of winning a round from a given state: a logistic model, apart from the diagram of plays.

Rounds won are too noisy to learn plays from. A play is paid by how far it moved this chance.
"""

import math

import numpy as np

from cobot.social.diagrams.cells import Floats
from cobot.social.diagrams.plays.facts import PlayCase, RoundState

SHORT_OF_TIME = 45.0  # seconds
BOMB_SECONDS = 35.0
FULL_SQUAD = RoundState(True, 5, 5, 1.0, 0.8, 0.0, 120.0)
RIFLE_SHARE = 0.12  # of `RoundState.guns`: what one of five loses by having a pistol for a rifle


def features(state: RoundState) -> list[float]:
    side = 1.0 if state.attacking else -1.0
    ratio = math.log((state.ours + 0.1) / (state.theirs + 0.1))
    done = state.progress == 1
    clock = max(1 - state.seconds_left / (BOMB_SECONDS if done else SHORT_OF_TIME), 0.0)
    return [
        *(1.0, side, ratio, (state.ours - state.theirs) / 3, state.health - 1, state.guns - 0.8),
        *(side * (state.progress == 0.5), side * done, side * done * clock, side * (not done) * clock),
        ratio * done,
    ]


FEATURES = len(features(FULL_SQUAD))


def win_chance(weights: Floats, state: RoundState) -> float:
    return (1 + math.tanh(weights @ np.array(features(state)) / 2)) / 2


def swing(weights: Floats, case: PlayCase) -> float:
    """How far a play moved the chance of winning, from -1 to 1."""
    after = win_chance(weights, case.after) if case.won is None else float(case.won)
    return after - win_chance(weights, case.facts.state)


def rifle_worth(weights: Floats) -> float:
    """What one rifle carried into the next round adds to the chance of winning that one."""
    poorer = RoundState(True, 5, 5, 1.0, FULL_SQUAD.guns - RIFLE_SHARE, 0.0, 120.0)
    return max(win_chance(weights, FULL_SQUAD) - win_chance(weights, poorer), 0.0)
