"""Holds a logged match's negotiations again, and collects what each honest bot came to know of its mates.

With the recording's own settings, seed and characters, they are the negotiations that took place. With
others, the fights still go as recorded, whatever roles are now agreed.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from cobot.lab.detection.logs import Entry, Log, Meeting, Parting
from cobot.social.detection.clues import INPUTS, inputs_of
from cobot.social.detection.dossiers import dossier_on
from cobot.social.diagrams.cells import distribution_of, distributions
from cobot.social.negotiation.negotiator import Case, Council, Member
from cobot.social.settings import Kind, Personality, Ruse, SocialSettings
from cobot.social.society import Character, Society
from cobot.wire.messages import Team

KINDS: list[Kind] = [*Personality, *Ruse]
FOLLOWED = 40
"""Encounters for which a pair is followed."""

VIEW = np.dtype(
    [
        ("inputs", float, INPUTS),
        ("kind", int),  # the subject's place in KINDS
        ("subject", int),  # tells bots apart, across stagings too
        ("met", int),
        ("paper", bool),  # the rules
        ("distrusted", bool),  # the judge's trust is at or below `h`
        ("offended", bool),  # the subject has lied to the judge, or dropped a role in its sight
    ]
)
Views = NDArray[np.void]
"""Rows of VIEW: an honest judge's view of one mate, after one more encounter together."""


def joined(parts: Sequence[Views]) -> Views:
    """All their rows, with subjects still apart."""
    views = np.concatenate([np.zeros(0, VIEW), *parts])
    firsts = np.cumsum([0, *(part["subject"].max(initial=-1) + 1 for part in parts)])[:-1]
    views["subject"] += np.repeat(firsts, [len(part) for part in parts])
    return views


class Stage:
    def __init__(self, settings: Mapping[Team, SocialSettings], society: Society, seed: int) -> None:
        self._settings, self._society = settings, society
        # Each team's squads have this generator in play.
        self._councils = {
            team: Council(chosen, society, np.random.default_rng([seed, team]).spawn(1)[0], dossiers=True)
            for team, chosen in settings.items()
        }
        self._lessons: dict[Team, list[tuple[list[Character], Case]]] = {team: [] for team in settings}
        self._open: dict[Meeting, tuple[list[Member], list[int], list[int]]] = {}
        self._met: Counter[tuple[str, str]] = Counter()
        self._offended: set[tuple[str, str]] = set()
        self._subjects: dict[tuple[Team, str], int] = {}
        self._rows: list[tuple[object, ...]] = []
        self.as_ordered = True
        """Every role so far is the one in the recorded orders."""

    @property
    def views(self) -> Views:
        return np.array(self._rows, VIEW)

    def give_past(self, log: Log, encounters: int, rng: np.random.Generator) -> None:
        """Makes veterans of the bots, with the log's situations and outcomes shuffled together."""
        meetings = [entry.meeting for entry in log if isinstance(entry, Parting)]
        for first, second in rng.integers(len(meetings), size=(encounters, 2)).tolist():
            meeting, outcome = meetings[first], meetings[second].encounter.case(0).group
            council = self._councils[meeting.team]
            case = meeting.encounter.case(int(council.group_utilities(meeting.encounter.situation).argmax()))
            council.learn(
                [self._society.character(bot) for bot in meeting.bots], case._replace(group=outcome)
            )

    def play(self, log: Iterable[Entry]) -> None:
        for entry in log:
            if isinstance(entry, Meeting):
                self._meet(entry)
            elif isinstance(entry, Parting):
                if entry.meeting in self._open:
                    self._part(entry.meeting)
            else:
                for bots, case in self._lessons[entry.team]:
                    self._councils[entry.team].learn(bots, case)
                self._lessons[entry.team].clear()

    def _meet(self, meeting: Meeting) -> None:
        council = self._councils[meeting.team]
        squad = [council.member(name, meeting.roster) for name in meeting.bots]
        decision = council.decide(squad, meeting.encounter.situation)
        agreed = distributions(len(squad))[decision.chosen].tolist()
        played = [role ^ (seat in decision.shirkers) for seat, role in enumerate(agreed)]
        self.as_ordered &= all(played[seat] == role for seat, role in meeting.ordered.items())
        if debate := decision.debate:
            fooled = np.argwhere((debate.heard != debate.sincere).any(axis=2)).tolist()
            self._offended |= {(squad[k].character.key, squad[i].character.key) for k, i in fooled}
        self._open[meeting] = squad, played, decision.shirkers

    def _part(self, meeting: Meeting) -> None:
        squad, played, shirkers = self._open.pop(meeting)
        bots = [member.character for member in squad]
        for witness, seen in sorted(meeting.onlookers):
            if seen in shirkers:
                self._councils[meeting.team].judge_conduct(bots[witness], bots[seen].key, kept_word=False)
                self._offended.add((bots[witness].key, bots[seen].key))
        self._lessons[meeting.team].append((bots, meeting.encounter.case(distribution_of(played))))
        for judge, subject in permutations(squad, 2):
            if (
                judge.personality == Personality.HONEST
                and subject.character.key in judge.character.traits.dossiers
            ):
                self._note(meeting.team, judge.character, subject)

    def _note(self, team: Team, judge: Character, subject: Member) -> None:
        key, settings = subject.character.key, self._settings[team]
        self._met[judge.key, key] += 1
        if (met := self._met[judge.key, key]) <= FOLLOWED:
            number = self._subjects.setdefault((team, key), len(self._subjects))
            inputs = inputs_of(np.array(dossier_on(judge, key)))
            distrusted = judge.bond(key).trust <= settings.thresholds.h
            kind, offended = KINDS.index(subject.personality), (judge.key, key) in self._offended
            self._rows.append((inputs, kind, number, met, settings.rules == "paper", distrusted, offended))
