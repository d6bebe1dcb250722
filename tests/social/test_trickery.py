from itertools import combinations_with_replacement, product

import numpy as np
import pytest

from benchmarks.drills import Drill
from cobot.social.deception.casting import Member
from cobot.social.deception.probing import Probe, ProbeStage, targets
from cobot.social.diagrams.cells import GUNS, Reach, Situation
from cobot.social.negotiation.negotiator import Negotiator
from cobot.social.negotiation.role_choice import RoleChooser
from cobot.social.settings import Personality, SocialSettings, Thresholds
from cobot.social.society import Society
from cobot.social.trust.communities import form_squads
from cobot.social.trust.records import TrustRecord

HONEST, CRUDE, PROBING = Personality
DEFAULT, PAPER = SocialSettings(), SocialSettings(rules="paper")


def test_section_10_2_the_lie_fills_the_thresholds():
    probe = Probe(ProbeStage.DONE, oh=50, h1=4, size=50, last_voted_in=True)
    sincere = np.array([80.0, 23, 15, 1])
    lie = probe.lie(sincere, targets(sincere, selfish=np.array([0.0, 0, 9, 0])), trust=0.5)
    assert lie.tolist() == [30, 23, 65, 1]


@pytest.mark.parametrize(("oh", "h1"), [(80, 4), (50, 6), (110, 3)])
def test_a_prober_finds_the_thresholds_from_votes_and_then_goes_unnoticed(oh, h1):
    drill = Drill(SocialSettings(rules="paper", thresholds=Thresholds(oh=oh, h1=h1)))
    list(drill.run(60, [PROBING]))
    for probe in drill.bots[0].traits.probes.values():
        assert probe.stage == ProbeStage.DONE
        assert oh * 0.85 <= probe.oh <= oh
        assert h1 / 2 < probe.h1 <= h1
    assert all(d.liars == [0] and d.verdict.votes.all() for d in drill.run(50, [PROBING]))


@pytest.mark.parametrize("size", [2, 3, 5])
def test_noisy_honest_bots_stay_together(size):
    assert Drill(DEFAULT, size).excluded_share(1000, noise=14) < 0.02


def test_under_paper_rules_they_fall_out():
    assert Drill(PAPER).excluded_share(300, noise=14) > 0.3


@pytest.mark.parametrize("noise", [0, 14])
def test_a_crude_trickster_is_out_at_once_and_forgiven_when_it_reforms(noise):
    assert Drill(DEFAULT).encounters_until(True, [CRUDE], noise) <= 3
    drill = Drill(DEFAULT)
    list(drill.run(1000, noise=noise))
    assert drill.encounters_until(True, [CRUDE], noise) <= 3
    list(drill.run(1000, [CRUDE], noise))
    assert 3 < drill.encounters_until(False, [], noise) <= 30


def test_default_rules_at_least_halve_what_a_prober_changes():
    default, paper = (Drill(rules).changed_share(1000, [PROBING], noise=3) for rules in (DEFAULT, PAPER))
    assert 0 < default <= paper / 2


def test_allies_tell_each_other_the_truth_and_are_marked_down_for_vouching():
    drill = Drill(DEFAULT, size=5)
    *_, last = drill.run(20, [CRUDE, CRUDE])
    liar, ally, honest, other, _ = drill.bots
    assert (last.heard[1, 0] == last.sincere[0]).all()
    assert last.verdict.excluded.tolist() == [True, True, False, False, False]
    assert honest.trust_record(ally.key).credibility < 0.1 < 0.9 < honest.trust_record(other.key).credibility
    assert ally.trust_record(liar.key).trust > 0.9


def test_vouching_buys_a_prober_more_say_under_paper_rules():
    def say(alliances):
        drill = Drill(SocialSettings(rules="paper", alliances=alliances), size=4)
        debates = list(drill.run(200, [PROBING, PROBING]))
        return np.mean([d.verdict.votes[0, 1] for d in debates]), drill.bots[0].trust_record(
            drill.bots[1].key
        ).trust

    assert all(allied > alone for allied, alone in zip(say(True), say(False), strict=True))


def test_about_one_character_in_five_is_a_trickster():
    society = Society.shipped()
    liars = [society.character(f"bot {n}").personality(DEFAULT.tricksters) != HONEST for n in range(400)]
    assert 0.15 < np.mean(liars) < 0.25


def test_sixteen_bots_form_even_squads_that_leave_the_distrusted_together():
    society = Society.shipped()
    bots = [society.character(f"bot {n}") for n in range(16)]
    outcasts = [0, 5, 10, 15]
    for judge in bots:
        judge.traits.trust_records = {
            bot.key: TrustRecord(1 if n in outcasts else 9, 10) for n, bot in enumerate(bots)
        }
    squads = form_squads(bots, 5)
    assert sorted(n for squad in squads for n in squad) == list(range(16))
    assert [len(squad) for squad in squads] == [4] * 4
    assert squads[-1] == outcasts


def first_meetings(personalities):
    """A new squad's negotiation over the thesis's menu, for every choice of guns, range and enemy gun."""
    settings, rng = SocialSettings(menu="thesis"), np.random.default_rng(0)
    guns = combinations_with_replacement(GUNS, len(personalities))
    for situation in product(guns, (False, True), Reach):
        society = Society.shipped()
        squad = [Member(society.character(f"Bot {n}"), kind) for n, kind in enumerate(personalities)]
        chooser = RoleChooser(settings, society, rng, Negotiator(settings, society, rng))
        yield chooser.decide(squad, Situation(*situation)).negotiation


@pytest.mark.parametrize("size", [2, 3, 5])
def test_honest_bots_believe_each_other_at_their_first_meeting_in_every_situation(size):
    assert all(talk.verdict.passed.all() for talk in first_meetings([HONEST] * size))


def test_a_crude_liar_is_the_only_one_voted_out_of_a_first_meeting():
    lied = [talk for talk in first_meetings([CRUDE, HONEST, HONEST]) if talk.liars]
    assert {tuple(talk.verdict.excluded) for talk in lied} == {(True, False, False)}
