"""Negotiates a recording's encounters again, and collects what each honest bot learns of its mates.

With the recording's own settings, seed and characters, they are the negotiations that took place. With
others, the fights still go as recorded, whatever roles are now agreed.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from cobot.lab.detection.samples import SampleCollector, Samples
from cobot.lab.recorded_encounters import Began, EncounterLog, Ended, Entry
from cobot.mind.squads.agreements import Agreements
from cobot.mind.squads.encounters import Encounter
from cobot.social.diagrams.learning import learn
from cobot.social.settings import SocialSettings
from cobot.social.society import Society
from cobot.wire.messages import Team


class Renegotiation:
    """One pass through a match's encounters, with one cast of personalities."""

    def __init__(self, settings: Mapping[Team, SocialSettings], society: Society, seed: int) -> None:
        self._settings, self._society = settings, society
        # These are the random generators that the teams' squads have in play.
        generators = {team: np.random.default_rng([seed, team]).spawn(1)[0] for team in settings}
        self._agreements = {
            team: Agreements(settings[team], society, rng, dossiers=True) for team, rng in generators.items()
        }
        self._collector = SampleCollector(plays=False)
        self.as_ordered = True
        """Every role so far is the one in the recorded orders."""

    @property
    def samples(self) -> Samples:
        return self._collector.samples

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
            self._collector.note_lists(agreement.bots, negotiation)

    def _end(self, team: Team, encounter: Encounter) -> None:
        agreement = self._agreements[team].end(encounter)
        for shirker, witnesses in agreement.witnesses.items():
            for witness in witnesses:
                self._collector.note_broken_word(witness, agreement.bots[shirker])
        self._collector.take_samples(team, agreement.squad, self._settings[team])
