"""Negotiates a recording's encounters again, and collects what each honest bot learns of its mates.

With the recording's own settings, seed and characters, they are the negotiations that took place. With
others, the fights still go as recorded, whatever roles are now agreed.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from cobot.lab.recorded_encounters import Began, EncounterLog, Ended, Entry
from cobot.mind.squads.agreements import Agreements
from cobot.mind.squads.encounters import Encounter
from cobot.social.deception.casting import Member
from cobot.social.detection.clues import INPUTS, inputs_of
from cobot.social.detection.dossiers import dossier_on
from cobot.social.diagrams.learning import learn
from cobot.social.settings import AnyPersonality, LieStrategy, Personality, SocialSettings
from cobot.social.society import Character, Society
from cobot.wire.messages import Team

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
        ("offended", bool),  # the subject has lied to the judge, or dropped a role in its sight
    ]
)
Samples = NDArray[np.void]
"""Rows of SAMPLE: an honest judge's view of one mate, after one more encounter together."""


def concatenate_samples(parts: Sequence[Samples]) -> Samples:
    """Renumbers the subjects, so that those of different parts stay distinct."""
    samples = np.concatenate([np.zeros(0, SAMPLE), *parts])
    firsts = np.cumsum([0, *(part["subject"].max(initial=-1) + 1 for part in parts)])[:-1]
    samples["subject"] += np.repeat(firsts, [len(part) for part in parts])
    return samples


class Renegotiation:
    """One pass through a match's encounters, with one cast of personalities."""

    def __init__(self, settings: Mapping[Team, SocialSettings], society: Society, seed: int) -> None:
        self._settings, self._society = settings, society
        # These are the random generators that the teams' squads have in play.
        generators = {team: np.random.default_rng([seed, team]).spawn(1)[0] for team in settings}
        self._agreements = {
            team: Agreements(settings[team], society, rng, dossiers=True) for team, rng in generators.items()
        }
        self._met: Counter[tuple[str, str]] = Counter()
        self._offended: set[tuple[str, str]] = set()
        self._subjects: dict[tuple[Team, str], int] = {}
        self._rows: list[tuple[object, ...]] = []
        self.as_ordered = True
        """Every role so far is the one in the recorded orders."""

    @property
    def samples(self) -> Samples:
        return np.array(self._rows, SAMPLE)

    def give_experience(self, log: EncounterLog, encounters: int, rng: np.random.Generator) -> None:
        """Teaches the bots made-up encounters, each with one logged situation and another's outcome."""
        ended = [entry for entry in log if isinstance(entry, Ended)]
        for first, second in rng.integers(len(ended), size=(encounters, 2)).tolist():
            (team, encounter), outcome = ended[first], ended[second].encounter.case(0).group
            utilities = self._agreements[team].chooser.utilities.of_distributions(encounter.situation)
            case = encounter.case(int(utilities.argmax()))._replace(group=outcome)
            learn(self._society, [self._society.character(name) for name in encounter.names], case)

    def play(self, log: Iterable[Entry]) -> None:
        for entry in log:
            if isinstance(entry, Began):
                self._begin(*entry)
            elif not isinstance(entry, Ended):
                self._agreements[entry.team].learn()
            elif entry.encounter in self._agreements[entry.team].open:  # A pass may start part-way through.
                self._end(*entry)

    def _begin(self, team: Team, encounter: Encounter) -> None:
        agreement = self._agreements[team].begin(encounter)
        self.as_ordered &= all(agreement.roles[seat] == role for seat, role in encounter.ordered.items())
        if negotiation := agreement.decision.negotiation:
            bots, lied_to = agreement.bots, (negotiation.heard != negotiation.sincere).any(axis=2)
            self._offended |= {(bots[k].key, bots[i].key) for k, i in np.argwhere(lied_to).tolist()}

    def _end(self, team: Team, encounter: Encounter) -> None:
        agreement = self._agreements[team].end(encounter)
        for shirker, witnesses in agreement.witnesses.items():
            self._offended |= {(witness.key, agreement.bots[shirker].key) for witness in witnesses}
        for judge, subject in permutations(agreement.squad, 2):
            if (
                judge.personality == Personality.HONEST
                and subject.character.key in judge.character.traits.dossiers
            ):
                self._note(team, judge.character, subject)

    def _note(self, team: Team, judge: Character, subject: Member) -> None:
        key, settings = subject.character.key, self._settings[team]
        self._met[judge.key, key] += 1
        if (met := self._met[judge.key, key]) <= MOST_ENCOUNTERS:
            number = self._subjects.setdefault((team, key), len(self._subjects))
            inputs = inputs_of(np.array(dossier_on(judge, key)))
            distrusted = judge.trust_record(key).trust <= settings.thresholds.h
            kind, offended = KINDS.index(subject.personality), (judge.key, key) in self._offended
            self._rows.append((inputs, kind, number, met, settings.rules == "paper", distrusted, offended))
