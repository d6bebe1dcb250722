"""Bots keep dossiers on their mates, and a detector's belief limits their trust."""

from collections.abc import Sequence

import numpy as np

from cobot.social.detection import clues
from cobot.social.detection.detector import ACCUSING, Detector
from cobot.social.diagrams.cells import Floats
from cobot.social.society import Character


def dossier_on(judge: Character, subject: str) -> Sequence[float]:
    kept = judge.traits.dossiers.get(subject, ())
    return kept if len(kept) == clues.INPUTS else clues.BLANK


def note_negotiation(bots: Sequence[Character], found: Floats) -> Floats:
    """Files the clues, [judge, subject, clue], and returns the dossiers."""
    before = np.array([[dossier_on(judge, subject.key) for subject in bots] for judge in bots])
    dossiers = clues.after_negotiation(before, found)
    for judge, row in zip(bots, dossiers.tolist(), strict=True):
        judge.traits.dossiers |= {
            bot.key: kept for bot, kept in zip(bots, row, strict=True) if bot is not judge
        }
    return dossiers


def note_false_action(witness: Character, subject: str) -> None:
    """Humans send no lists, so nobody has a dossier on them."""
    if subject in witness.traits.dossiers:
        dossier = np.array(dossier_on(witness, subject))
        witness.traits.dossiers[subject] = clues.after_false_action(dossier).tolist()


def limit_trust(detector: Detector, bots: Sequence[Character], dossiers: Floats, h: float) -> Floats:
    """An accused mate keeps at most the trust `h`, and none once the judge is sure.

    Returns the beliefs, [judge, subject].
    """
    beliefs = detector.belief(clues.inputs_of(dossiers))
    np.fill_diagonal(beliefs, 0.0)
    for k, i in np.argwhere(beliefs > ACCUSING).tolist():
        record = bots[k].trust_record(bots[i].key)
        most = h * (1 - float(beliefs[k, i])) / (1 - ACCUSING) * record.dealings
        bots[k].traits.trust_records[bots[i].key] = record._replace(trustworthy=min(record.trustworthy, most))
    return beliefs
