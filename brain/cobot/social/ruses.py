"""Tricksters that no character is, kept out of the detector's training so that they can test it."""

import numpy as np

from cobot.social.cells import Floats
from cobot.social.settings import Ruse

SHADING = 0.25
"""Share of the way from its sincere list to its selfish one that a subtle trickster goes."""
SPORADIC_CHANCE = 0.25
WINNING_MARGIN = 0.5
"""Spreads by which a sporadic trickster puts its wish above the best entry."""


def false_list(ruse: Ruse, sincere: Floats, selfish: Floats, rng: np.random.Generator) -> Floats | None:
    """The list that it sends to all but its allies, or None for the truth."""
    if ruse == Ruse.SELFISH:
        return selfish
    if ruse == Ruse.SUBTLE:
        return sincere + SHADING * (selfish - sincere)
    if ruse == Ruse.SPORADIC and rng.random() < SPORADIC_CHANCE:
        lie = sincere.copy()
        lie[selfish.argmax()] = sincere.max() + WINNING_MARGIN * sincere.std()
        return lie
    return None
