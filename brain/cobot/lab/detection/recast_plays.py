"""Negotiates a recording's called plays again, with a fresh cast of personalities.

What the squad knew and what each bot alone knew are as recorded. The rest is drawn at random: which plays fit
the place, who is in the squad, who could claim to be low, and who sees a word broken.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice

import numpy as np

from cobot.lab.detection.samples import SampleCollector, Samples
from cobot.mind.events import PlayEnded
from cobot.mind.plays import PLAYS
from cobot.mind.talk.recorded_talk import talk_and_cases
from cobot.social.deception.casting import Casting, Member
from cobot.social.diagrams.cells import MAX_SQUAD
from cobot.social.diagrams.plays.facts import PlayCase
from cobot.social.diagrams.plays.tables import MenuOption
from cobot.social.negotiation.negotiator import Negotiator
from cobot.social.negotiation.play_choice import PlayChooser, Unverifiable
from cobot.social.negotiation.role_choice import Decision
from cobot.social.settings import SocialSettings
from cobot.social.society import Society
from cobot.wire.recording import Recording

NAMES = [f"bot {number}" for number in range(MAX_SQUAD)]
CALLS = 50
"""For each cast: about as many as a team makes in a match of 15 rounds."""
PLAY_FITS = 0.8
UNWATCHED = 0.3
"""The chance that no mate is looking at a bot as he makes a claim."""
WITNESSED = 0.5
"""The chance that a given mate sees a false action, or that a claim was false."""


def read_calls(recording: Recording) -> list[PlayCase]:
    """Those of two or more bots, on both sides."""
    cases = (note.event.case for note in talk_and_cases(recording) if isinstance(note.event, PlayEnded))
    return [case for case in cases if len(case.private) > 1]


def recast_calls(cases: Sequence[PlayCase], settings: SocialSettings, rng: np.random.Generator) -> Samples:
    society, collector = Society.shipped(), SampleCollector(plays=True)
    casting, negotiator = Casting(settings, society, rng), Negotiator(settings, society, rng, dossiers=True)
    chooser = PlayChooser(settings, society, rng, negotiator)
    start = int(rng.integers(len(cases)))
    for case in islice(cycle(cases), start, start + CALLS):
        size = len(case.private)
        squad = [casting.member(NAMES[number], NAMES) for number in rng.permutation(len(NAMES))[:size]]
        low = [seat for seat in range(size) if case.facts.state.health < 1 and rng.random() < UNWATCHED]
        decision = chooser.decide(
            squad, case.facts, list(_menu(case, rng)), case.private, [100] * size, Unverifiable(low)
        )
        if decision.negotiation:
            collector.note_lists([member.character for member in squad], decision.negotiation)
            for witness, subject in _witnesses(squad, decision, rng):
                negotiator.see_broken_word(witness.character, subject.character)
                collector.note_broken_word(witness.character, subject.character)
            collector.take_samples(None, squad, settings)
    return collector.samples


def _menu(case: PlayCase, rng: np.random.Generator) -> Iterator[MenuOption]:
    size = len(case.private)
    for play in PLAYS:
        possible = play.moment == case.facts.moment and play.least <= size
        if play.name == case.play or (possible and rng.random() < PLAY_FITS):
            roles = [role.name.lower() for role in play.roles_for(size)]
            for first in range(size):
                yield MenuOption(play.name, first, (*roles[-first:], *roles[:-first]))


def _witnesses(
    squad: list[Member], decision: Decision, rng: np.random.Generator
) -> Iterator[tuple[Member, Member]]:
    """Each with the bot whom it saw break his word."""
    assert decision.negotiation
    for seat in (*decision.shirkers, *decision.negotiation.false_claims):
        yield from (
            (mate, squad[seat]) for mate in squad if mate is not squad[seat] and rng.random() < WITNESSED
        )
