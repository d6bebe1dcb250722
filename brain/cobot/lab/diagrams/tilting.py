"""Moves distributions of outcomes to given mean scores, and changes them as little as that allows."""

import numpy as np
from scipy.special import softmax

from cobot.social.diagrams.cells import Floats
from cobot.social.diagrams.tables import SCORE

_STEEPEST = 40.0
_HALVINGS = 40


def tilted(chances: Floats, means: Floats) -> Floats:
    """`chances` has a last axis of outcomes. Each is multiplied by exp(slope times its score).

    Of all distributions with that mean, this is the nearest by relative entropy.
    """
    logs, slope = np.log(np.maximum(chances, 1e-6)), np.zeros((*means.shape, 1))
    for halving in range(1, _HALVINGS):
        too_low = softmax(logs + slope * SCORE, axis=-1) @ SCORE < means
        slope += np.where(too_low, 1, -1)[..., None] * _STEEPEST / 2**halving
    return np.asarray(softmax(logs + slope * SCORE, axis=-1))
