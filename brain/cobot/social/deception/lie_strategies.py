"""More ways to cheat than characters have: two to train the detector on, and four to test it with."""

import numpy as np

from cobot.social.diagrams.cells import STORM, Floats, distributions
from cobot.social.settings import Kind, Personality, Ruse

KNOWN: tuple[Kind, ...] = (Personality.CRUDE, Personality.PROBING, Ruse.SPORADIC, Ruse.SHIRKING)
UNSEEN: tuple[Kind, ...] = (Ruse.SELFISH, Ruse.SUBTLE, Ruse.COWARDLY, Ruse.SLEEPING)
"""No detector is trained on these."""

SHADING = 0.25
"""Share of the way from its sincere list to its selfish one that a subtle trickster goes."""
SPORADIC_CHANCE = 0.25
NUDGE = 0.5
"""Spreads by which a sporadic trickster tops the best entry, and a coward marks storming down."""
SLEEP = 15
"""Negotiations in which a sleeper tells the truth."""


def false_list(
    ruse: Ruse, seat: int, sincere: Floats, selfish: Floats, age: int, rng: np.random.Generator
) -> Floats | None:
    """What it sends to all but its allies in its negotiation number `age`, or None for the truth."""
    lie, wish, favourite = sincere.copy(), selfish.argmax(), sincere.argmax()
    match ruse:
        case Ruse.SELFISH:
            lie = selfish
        case Ruse.SUBTLE:
            lie += SHADING * (selfish - sincere)
        case Ruse.COWARDLY:
            lie[distributions(len(lie).bit_length() - 1)[:, seat] == STORM] -= NUDGE * sincere.std()
        case Ruse.SLEEPING if age > SLEEP:
            lie[[wish, favourite]] = sincere[[favourite, wish]]
        case Ruse.SPORADIC if rng.random() < SPORADIC_CHANCE:
            lie[wish] = sincere[favourite] + NUDGE * sincere.std()
    return None if np.array_equal(lie, sincere) else lie
