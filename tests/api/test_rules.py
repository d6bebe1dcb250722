"""Rules that ask who judges whom, and over what."""

import json
import sys

import numpy as np
import pytest
from typer.testing import CliRunner

from cobot import CobotError, Negotiation, Team
from cobot.cli.main import app
from cobot.lab.matches.contestants import parse_who
from cobot.mind.events import BUY, NegotiationEnded
from cobot.social.settings import LieStrategy, Personality

LISTENER = """calls = []
    def lie(self, sincere, selfish, trust, subject, judge, menu, honest_range):
        self.calls.append(("lie", judge, subject, menu, (honest_range[0] <= sincere + 1e-9).all()))
    def vote(self, passed, trust, judge, subject, *, menu, told, own, spare=None):
        self.calls.append(("vote", judge, subject, menu, told.tolist(), own.tolist()))
    def trust(self, before, kept_faith, judge, subject, squad, situation):
        self.calls.append(("trust", judge, subject, squad, situation))
        return before
    def outcome(self, negotiation, died, killers):
        self.calls.append(("outcome", negotiation, died))"""


def command(*words):
    return json.loads(CliRunner().invoke(app, [*map(str, words), "--json"], catch_exceptions=False).stdout)


def ours(result, kind):
    return [note.event for note in result.journal if note.team == Team.T and isinstance(note.event, kind)]


def test_rules_are_told_what_the_journal_says(play, brain):
    result = play(f"brain={brain(LISTENER)},social.cast=crude,social.tricksters=0,social.false_actions=0")
    calls = sys.modules["cobot_brain_brain_0"].Mine.calls
    debates = [each for each in ours(result, Negotiation) if each.debate]
    pairs = [(each, k, i) for each in debates for k in each.bots for i in each.bots if k != i]

    def calls_of(rule):
        return [call[1:] for call in calls if call[0] == rule]

    def list_of(each, name):
        return each.debate.lists[each.bots.index(name)]

    assert debates[0].moment == "opening"
    assert calls_of("lie") == [(k, i, each.options, True) for each, k, i in pairs if i == "Ash"]
    assert calls_of("vote") == [(k, i, it.options, list_of(it, i), list_of(it, k)) for it, k, i in pairs]
    assert [(*call[:3], call[3]["moment"], call[3]["place"]) for call in calls_of("trust")] == [
        (k, i, each.bots, each.moment, each.place) for each, k, i in pairs
    ]
    assert calls_of("trust")[0][3].items() >= {"side": "terrorists", "guns": "pistols"}.items()
    assert [(it.number, died) for it, died in calls_of("outcome") if it.moment != BUY] == [
        (each.number, each.died) for each in ours(result, NegotiationEnded)
    ]


def test_rules_that_leave_all_to_cobot_change_nothing(play, brain):
    name = brain("def vote(self, passed, trust, menu): return None", "def outcome(self, *given): pass")
    assert play(f"brain={name},social.cast=crude").journal == play("social.cast=crude").journal


@pytest.mark.parametrize("menu", ["plays", "thesis"])
def test_a_rule_of_voting_can_shut_out_an_honest_bot(play, brain, menu):
    name = brain("def vote(self, passed, trust, subject): return subject != 'Bolt'")
    result = play(f"brain={name},social.tricksters=0,social.menu={menu}")
    debates = [each for each in ours(result, Negotiation) if "Bolt" in each.bots]
    assert debates and all(each.excluded == ["Bolt"] for each in debates)


def test_the_beta_example_counts_each_judges_dealings_with_each_mate(examples):
    found = command("negotiate", examples / "negotiation.json", "--brain", f"{examples}/reputation.py:Beta")
    first, second = (each["trust"][1] for each in found["encounters"])
    assert first == pytest.approx([2 / 3, 1, 2 / 3])
    assert second == pytest.approx([2 / 4, 1, 3 / 4])


def test_a_scenarios_liars_follow_a_rule_of_lying(examples, brain):
    name = brain(
        "def lie(self, sincere, selfish, trust, judge): return selfish if judge == 'bot 2' else None"
    )
    honest, tricked = command("negotiate", examples / "negotiation.json", "--brain", name)["encounters"]
    assert [[row[0] for row in each["votes"]] for each in (honest, tricked)] == [[1, 1, 1], [1, 1, 0]]


def test_the_wary_example_lies_less_once_it_is_caught(play, examples):
    result = play(f"brain={examples}/reputation.py:Wary,social.cast=probing,social.tricksters=0", rounds=4)
    lies = [(each.debate, each.bots.index("Ash")) for each in ours(result, Negotiation) if each.lied]
    sizes = [np.ptp(np.subtract(it.told[seat], it.lists[seat])) / np.std(it.lists[seat]) for it, seat in lies]
    assert "Ash" in lies[0][0].caught
    assert sizes[0] == pytest.approx(4) and sizes[-1] < 2.01


def test_an_experiment_takes_a_brain(brain, tmp_path):
    name = brain("def trust(self, before, kept_faith, subject): return 0.25 if subject == 'Ash' else 0.75")
    options = "--menu", "plays", "--rounds", 1, "--jobs", 1, "--out", tmp_path
    found = command("experiment", "trust", "--brain", name, *options)["setups"]["trust"]
    assert found["brain"] == name
    assert found["trickster"]["trust_in_trickster"][0] == 0.25


def test_a_wrong_personality_is_answered_with_every_kind():
    with pytest.raises(CobotError, match=", ".join([*Personality, *LieStrategy])):
        parse_who("cobot:social.cast=crude+sly")
