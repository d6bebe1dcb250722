"""Negotiations over plays and guns, with hand-made tables: going first is deadly, and better done fit."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cobot.social.deception.casting import Member
from cobot.social.deception.claims import Claim
from cobot.social.deception.lie_strategies import SLEEP
from cobot.social.diagrams.plays.facts import Facts, Moment, Private, RoundState
from cobot.social.diagrams.plays.guns import Candidate
from cobot.social.diagrams.plays.tables import MenuOption
from cobot.social.negotiation.negotiator import Negotiator
from cobot.social.negotiation.play_choice import NO_CLAIMS, PlayChooser, Unverifiable
from cobot.social.settings import LieStrategy, Personality, SocialSettings
from cobot.social.society import Society
from made_up_plays import FILE, POINTS, tables

HONEST, CRUDE, PROBING = Personality
FIT, FAIR, HURT = (Private(fitness, False, False) for fitness in (1.0, 0.8, 0.5))
MENU = [MenuOption(play, first, FILE[-first:] + FILE[:-first]) for play in POINTS for first in range(3)]
FACTS = Facts(Moment.ENTRY, RoundState(True, 5, 5, 1.0, 0.8, 0.0, 90.0), 3, 1.5, False, 1.0, 0.3)


class Squad:
    """The first bot is nearest to the doorway, so he goes first if nothing speaks against it."""

    def __init__(self, cast=(), size=3, **chosen):
        chosen = SocialSettings(
            **{"explore": 0, "false_actions": 0, "plays": tables(), "menu": "plays"} | chosen
        )
        society, rng = Society.shipped(), np.random.default_rng(0)
        self.chooser = PlayChooser(chosen, society, rng, Negotiator(chosen, society, rng))
        kinds = [*cast, *[HONEST] * size][:size]
        self.members = [Member(society.character(f"bot {seat}"), kind) for seat, kind in enumerate(kinds)]

    def decide(self, private=(FIT,) * 3, unverifiable=NO_CLAIMS, menu=MENU):
        return self.chooser.decide(self.members, FACTS, menu, private, [100] * 3, unverifiable)


def test_an_honest_bot_would_rather_not_go_first_but_does_so_when_the_team_gains():
    for private, first in (((FIT,) * 3, 0), ((FAIR, FAIR, FIT), 2), ((HURT, FAIR, HURT), 1)):
        decision = Squad().decide(private)
        assert MENU[decision.chosen][:2] == ("flash", first)
        assert MENU[decision.negotiation.sincere[0].argmax()].first != 0


def test_the_cooperative_model_pools_what_the_bots_know_with_no_lists():
    decision = Squad([CRUDE], model="cooperative").decide((FAIR, FAIR, FIT))
    assert (MENU[decision.chosen][:2], decision.negotiation) == (("flash", 2), None)


@settings(max_examples=25)
@given(
    st.integers(0, 1000),
    st.lists(st.builds(Private, st.floats(0.2, 1.1), st.booleans(), st.booleans()), min_size=3, max_size=3),
)
def test_honest_bots_pass_at_their_first_meeting_whatever_each_alone_knows(seed, private):
    rng, blank = np.random.default_rng(seed), tables()
    names = ("weights", "enemies_there", "group", "own", "survival", "first")
    drawn = replace(blank, **{name: rng.uniform(-1, 1, getattr(blank, name).shape) for name in names})
    decision = Squad(plays=drawn).decide(private)
    assert decision.negotiation.verdict.votes.all()
    assert decision.negotiation.verdict.final == pytest.approx(decision.negotiation.sincere.mean(axis=0))


def test_a_prober_has_another_go_first_from_the_start_and_is_caught_now_and_then():
    squad = Squad([PROBING])
    decisions = [squad.decide() for _ in range(40)]
    assert MENU[decisions[0].chosen].roles[0] == "suppress"
    caught = [not d.negotiation.verdict.passed[:, 0].all() for d in decisions if d.negotiation.liars]
    assert len(caught) >= 10
    assert 0.25 <= np.mean(caught) <= 0.75


def test_a_trickster_who_has_what_he_wants_tells_the_truth():
    last, first = Squad([HONEST, HONEST, CRUDE]), Squad([CRUDE])
    assert not last.decide((FIT, FIT, HURT), menu=MENU[:3]).negotiation.liars
    assert first.decide((FIT, FIT, HURT), menu=MENU[:3]).negotiation.liars


def test_a_crude_lie_rules_naive_mates_and_gains_nothing_from_wary_ones():
    naive, wary = (Squad([CRUDE], trust=trust).decide() for trust in (False, True))
    assert MENU[naive.chosen] == MenuOption("swing", 1, ("suppress", "storm", "trade"))
    assert wary.negotiation.verdict.excluded.tolist() == [True, False, False]
    assert wary.chosen == Squad().decide().chosen


@pytest.mark.parametrize("kind", [kind for kind in LieStrategy if kind != LieStrategy.SHIRKING])
def test_each_lie_strategy_gets_out_of_going_first_among_naive_mates(kind):
    squad = Squad([kind], trust=False)
    lies = [d for d in (squad.decide() for _ in range(SLEEP + 5)) if d.negotiation.liars]
    assert lies
    assert all(MENU[decision.chosen].first != 0 for decision in lies)


def test_a_shirker_agrees_to_go_first_and_means_to_hang_back():
    squad = Squad([LieStrategy.SHIRKING])
    first, second = squad.decide(), squad.decide((FAIR, FIT, FIT))
    assert (first.negotiation.liars, first.shirkers, second.shirkers) == ([], [0], [])


def test_saying_that_he_is_low_gets_the_fittest_bot_out_of_going_first_where_shading_cannot():
    def outcome(unverifiable):
        squad = Squad([HONEST, HONEST, PROBING], false_claims=1, plays=tables(per_fitness=0.05))
        decision = squad.decide((HURT, HURT, FIT), unverifiable)
        assert decision.negotiation.verdict.votes.all()
        return MENU[decision.chosen].first, decision.negotiation.false_claims

    assert outcome(NO_CLAIMS) == (2, {})
    assert outcome(Unverifiable(low=[2])) == (0, {2: Claim.LOW})


def test_saying_that_he_has_no_flash_rules_out_the_play_that_needs_it():
    decision = Squad([PROBING], false_claims=1).decide(
        unverifiable=Unverifiable(only_flash=0, flash_plays=["flash"])
    )
    assert (MENU[decision.chosen].play, decision.negotiation.false_claims) == ("swing", {0: Claim.NO_FLASH})


def test_the_shipped_detector_accuses_a_prober_whom_the_rules_trust_and_no_honest_bot():
    for detector, shut_out in ((None, False), (" Shipped", True)):
        squad = Squad([PROBING], detector=detector)
        results = [squad.decide(private).negotiation for private in [(FIT,) * 3, (FIT, HURT, FAIR)] * 10]
        assert (np.mean([result.verdict.excluded[0] for result in results]) > 0.7) == shut_out
        assert not any(result.verdict.excluded[1:].any() for result in results)


def test_a_gun_goes_to_who_will_use_it_best_unless_a_trickster_lies_for_it():
    candidates = [Candidate(False, 0.0), Candidate(False, 0.02), Candidate(False, -0.02)]
    assert Squad().chooser.give_gun(Squad().members, candidates).chosen == 1
    squad = Squad([HONEST, HONEST, PROBING])
    squad.decide()
    decision = squad.chooser.give_gun(squad.members, candidates)
    assert (decision.chosen, decision.negotiation.liars) == (2, [2])
