"""The detector's examples: what an honest bot has seen of a mate, after each negotiation together."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from cobot.social.deception.casting import Member
from cobot.social.detection.clues import INPUTS, inputs_of
from cobot.social.detection.dossiers import dossier_on
from cobot.social.negotiation.negotiator import NegotiationResult
from cobot.social.settings import AnyPersonality, LieStrategy, Personality, SocialSettings
from cobot.social.society import Character

KINDS: list[AnyPersonality] = [*Personality, *LieStrategy]
MOST_ENCOUNTERS = 40
"""A pair gives a sample after each of its first so many encounters."""

SAMPLE = np.dtype(
    [
        ("inputs", float, INPUTS),
        ("kind", int),  # the subject's place in KINDS
        ("subject", int),  # tells bots apart, across renegotiations too
        ("met", int),  # encounters together so far
        ("paper", bool),  # the thesis's rules were in force
        ("distrusted", bool),  # the judge's trust is at or below `h`
        ("offended", bool),  # the subject has sent the judge a false list, or been seen to break his word
        ("plays", bool),  # the menu was the plays, and not the thesis's
    ]
)
Samples = NDArray[np.void]
"""Rows of SAMPLE."""


def concatenate_samples(parts: Sequence[Samples]) -> Samples:
    """Renumbers the subjects, so that those of different parts stay distinct."""
    samples = np.concatenate([np.zeros(0, SAMPLE), *parts])
    firsts = np.cumsum([0, *(part["subject"].max(initial=-1) + 1 for part in parts)])[:-1]
    samples["subject"] += np.repeat(firsts, [len(part) for part in parts])
    return samples


class SampleCollector:
    """Follows one cast of personalities through its negotiations."""

    def __init__(self, *, plays: bool) -> None:
        self._plays = plays
        self._met: Counter[tuple[str, str]] = Counter()
        self._offended: set[tuple[str, str]] = set()
        self._subjects: dict[tuple[Hashable, str], int] = {}
        self._rows: list[tuple[object, ...]] = []

    @property
    def samples(self) -> Samples:
        return np.array(self._rows, SAMPLE)

    def note_lists(self, bots: Sequence[Character], result: NegotiationResult) -> None:
        """A list that fits a false claim looks honest, and is no offence until the claim is exposed."""
        lied_to = np.argwhere((result.heard != result.sincere).any(axis=2)).tolist()
        self._offended |= {(bots[k].key, bots[i].key) for k, i in lied_to if i not in result.false_claims}

    def note_broken_word(self, witness: Character, subject: Character) -> None:
        self._offended.add((witness.key, subject.key))

    def take_samples(self, team: Hashable, squad: Sequence[Member], settings: SocialSettings) -> None:
        """Call it once a negotiation and all that came of it are over."""
        for (judge, personality), (subject, kind) in permutations(squad, 2):
            pair = judge.key, subject.key
            if personality != Personality.HONEST or subject.key not in judge.traits.dossiers:
                continue
            self._met[pair] += 1
            if (met := self._met[pair]) <= MOST_ENCOUNTERS:
                number = self._subjects.setdefault((team, subject.key), len(self._subjects))
                inputs = inputs_of(np.array(dossier_on(judge, subject.key)))
                distrusted = judge.trust_record(subject.key).trust <= settings.thresholds.h
                flags = settings.rules == "paper", distrusted, pair in self._offended, self._plays
                self._rows.append((inputs, KINDS.index(kind), number, met, *flags))
