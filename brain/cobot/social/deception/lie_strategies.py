"""Lies that take no account of the receiver: the crude one, and those that exist for the detector.

Of the latter, two are for training it and four for testing it.
"""

import numpy as np

from cobot.social.diagrams.cells import STORM, Floats, distributions
from cobot.social.settings import AnyPersonality, LieStrategy, Personality

KNOWN: tuple[AnyPersonality, ...] = (
    Personality.CRUDE,
    Personality.PROBING,
    LieStrategy.SPORADIC,
    LieStrategy.SHIRKING,
)
UNSEEN: tuple[AnyPersonality, ...] = (
    LieStrategy.SELFISH,
    LieStrategy.SUBTLE,
    LieStrategy.COWARDLY,
    LieStrategy.SLEEPING,
)
"""No detector is trained on these."""

CRUDE_LIE = 100.0
"""Utility that a crude trickster claims for the option it wants, and against every other."""
SHADING = 0.25
"""Share of the way from its sincere list to its selfish one that a subtle trickster goes."""
SPORADIC_CHANCE = 0.25
NUDGE = 0.5
"""In standard deviations: how far a sporadic trickster tops the best entry, or a coward lowers storming."""
SLEEP = 15
"""Negotiations in which a sleeper tells the truth."""


def crude_list(length: int, wanted: int) -> Floats:
    lie = np.full(length, -CRUDE_LIE)
    lie[wanted] = CRUDE_LIE
    return lie


def false_list(
    strategy: LieStrategy, seat: int, sincere: Floats, selfish: Floats, age: int, rng: np.random.Generator
) -> Floats | None:
    """What it sends to all but its allies in its negotiation number `age`, or None for the truth."""
    lie, wish, favourite = sincere.copy(), selfish.argmax(), sincere.argmax()
    match strategy:
        case LieStrategy.SELFISH:
            lie = selfish
        case LieStrategy.SUBTLE:
            lie += SHADING * (selfish - sincere)
        case LieStrategy.COWARDLY:
            lie[distributions(len(lie).bit_length() - 1)[:, seat] == STORM] -= NUDGE * sincere.std()
        case LieStrategy.SLEEPING if age > SLEEP:
            lie[[wish, favourite]] = sincere[[favourite, wish]]
        case LieStrategy.SPORADIC if rng.random() < SPORADIC_CHANCE:
            lie[wish] = sincere[favourite] + NUDGE * sincere.std()
    return None if np.array_equal(lie, sincere) else lie
