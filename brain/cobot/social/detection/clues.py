"""The signs of lying that one bot can observe in another, which are the detector's inputs.

Source: the Fatality bot's running counts of each player's conduct. Its last three inputs are counted only
for spies, and so give the answer away. No input here depends on the subject's personality.

A judge's own diagram tells it what it would have sent from a mate's seat. An honest mate differs from that
only by what he alone knows: his experience in the thesis's menu, and otherwise his state and what he heard.
The *gap* between the two lists is measured in *doubts*: one doubt is as much as that could explain. So
neither the menu nor the unit of utility matters.

A *dossier* is a judge's running summary of the clues about one mate.
"""

from enum import IntEnum

import numpy as np

from cobot.social.diagrams.cells import Bools, Floats
from cobot.social.diagrams.honest_range import Expectation, HonestRange

MEMORY = 0.97
"""Share of a dossier that survives each encounter with its subject."""
ACQUAINTED = 10.0
"""Encounters together at which the input for how well a judge knows its mate reaches a half."""
EXCUSED = 1.0
"""Doubts of each gap that are put down to experience, so that veterans look as honest as recruits."""
LEAST_DOUBT = 0.1
"""Share of a usual list's standard deviation that is added to each doubt, where private facts leave none."""


class Clue(IntEnum):
    LARGEST_GAP = 0
    TYPICAL_GAP = 1
    WISH_RAISED = 2
    """The gap at the option that would suit the sender best."""
    SELFISH_LEAN = 3
    """How far the gaps point from the group's good to the sender's own."""
    FAILED_TEST = 4
    FALSE_ACTION = 5
    """The judge saw him drop a role, or saw that his claim was false."""


INPUTS = 1 + 2 * len(Clue)
"""A dossier is the encounters together, each clue's fading sum, and each clue's fading peak."""
_SUMS, _PEAKS = slice(1, 1 + len(Clue)), slice(1 + len(Clue), INPUTS)
BLANK = (0.0,) * INPUTS


def expectation_from(honest: HonestRange) -> Expectation:
    """Every judge expects the middle of the range, give or take half its width."""
    doubt = (honest.high - honest.low) / 2 + LEAST_DOUBT * honest.usual.std(axis=1, keepdims=True) + 1e-3
    return Expectation((honest.low + honest.high)[None] / 2, honest.selfish[None], doubt[None])


def clues_in(heard: Floats, passed: Bools, sincere: Floats, selfish: Floats, doubt: Floats) -> Floats:
    """[judge, subject, clue], from the lists that each judge was sent and its own verdicts on them.

    The last three arguments are what each judge expected of each mate: see `Utilities.expectation`.
    """
    gaps = (heard - sincere) / doubt
    gaps -= np.clip(gaps, -EXCUSED, EXCUSED)
    lean = selfish - sincere
    lean -= lean.mean(axis=2, keepdims=True)
    length = np.linalg.norm(lean, axis=2)
    clues = np.zeros((*passed.shape, len(Clue)))
    clues[..., Clue.LARGEST_GAP] = np.abs(gaps).max(axis=2)
    clues[..., Clue.TYPICAL_GAP] = np.sqrt((gaps * gaps).mean(axis=2))
    clues[..., Clue.WISH_RAISED] = np.take_along_axis(gaps, selfish.argmax(2)[..., None], 2)[..., 0]
    clues[..., Clue.SELFISH_LEAN] = (gaps * lean).sum(axis=2) / np.where(length > 0, length, 1.0)
    clues[..., Clue.FAILED_TEST] = ~passed
    return np.arcsinh(clues)


def after_negotiation(dossiers: Floats, clues: Floats) -> Floats:
    faded = dossiers * MEMORY
    sums, peaks = faded[..., _SUMS] + clues, np.maximum(faded[..., _PEAKS], clues)
    return np.concatenate([dossiers[..., :1] + 1, sums, peaks], axis=-1)


def after_false_action(dossier: Floats) -> Floats:
    marked = dossier.copy()
    marked[_SUMS][Clue.FALSE_ACTION] += 1
    marked[_PEAKS][Clue.FALSE_ACTION] = 1
    return marked


def inputs_of(dossiers: Floats) -> Floats:
    """How well the judge knows the subject, each clue's recent mean, and its recent peak."""
    met = dossiers[..., :1]
    remembered = np.maximum((1 - MEMORY**met) / (1 - MEMORY), 1.0)
    means = dossiers[..., _SUMS] / remembered
    return np.concatenate([met / (met + ACQUAINTED), means, dossiers[..., _PEAKS]], axis=-1)
