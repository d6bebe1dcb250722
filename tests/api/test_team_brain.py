import json
import subprocess
import sys

import numpy as np
import pytest
from typer.testing import CliRunner

import cobot
from cobot import CobotError, Role, Team
from cobot.cli.main import app
from cobot.lab.matches.contestants import Cobot, Nobody, parse_who
from cobot.lab.matches.hook_spelling import check_spelling
from cobot.lab.matches.match import MatchSpec, play_match
from cobot.lab.playback.replay import replay
from cobot.mind.events import CONTACT, IntentionChanged, Negotiation
from cobot.social.deception.casting import Member
from cobot.social.diagrams.cells import Reach, Situation
from cobot.social.negotiation.custom import CustomRules
from cobot.social.negotiation.negotiator import Negotiator
from cobot.social.negotiation.role_choice import RoleChooser
from cobot.social.settings import Personality, SocialSettings
from cobot.social.society import Society
from cobot.wire.messages import Orders

LIARS = "social.tricksters=1,social.alliances=false,social.explore=0"


def debates(result, team=Team.T):
    events = [note.event for note in result.journal if note.team == team]
    found = [event for event in events if isinstance(event, Negotiation) and event.debate]
    assert found
    return found


def test_importing_cobot_imports_nothing_else():
    code = "import sys; before = set(sys.modules); import cobot; print(*set(sys.modules) - before)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["cobot"]


def test_every_public_name_exists_and_is_documented(examples):
    manual = (examples.parent / "docs" / "research.md").read_text()
    assert all(getattr(cobot, name) and f"`{name}`" in manual for name in cobot.__all__)
    assert not hasattr(cobot, "Sandbox")


def test_a_brain_that_overrides_nothing_plays_as_cobot_does(play):
    plain, custom = play(""), play("brain=cobot:TeamBrain")
    assert (custom.players, custom.journal) == (plain.players, plain.journal)


def test_the_rush_example_plants_with_its_team_at_one_site(play, examples):
    result = play(f"brain={examples}/rush.py:Rush", "none")
    intentions = {note.event.name for note in result.journal if isinstance(note.event, IntentionChanged)}
    assert result.rounds == [(Team.T, "Target_Bombed")]
    assert len(intentions & {"go to A", "go to B"}) == 1


@pytest.mark.parametrize("roles", ["storm", "learned"])
def test_a_commanded_role_is_the_one_ordered(play, brain, tmp_path, roles):
    name = brain("def command(self, bot): return Command(role=Role.SUPPRESS)")
    journal = play(f"brain={name},roles={roles}", record=tmp_path / "games").journal
    assert "suppress" in {it.event.name for it in journal if isinstance(it.event, IntentionChanged)}
    messages = cobot.Recording(next((tmp_path / "games").iterdir())).messages()
    orders = [order for it in messages if isinstance(it, Orders) for order in it.orders]
    assert {order.role for order in orders if order.slot <= 3} == {Role.NONE, Role.SUPPRESS}


@pytest.mark.parametrize(
    ("profile", "options", "menu"),
    [
        ("", "roles=random", "plays"),
        ("", "roles=Storm", "thesis"),
        ("", "social.model=cooperative", "thesis"),
        ('[bots.social]\nrules = "paper"', "level=hard", "thesis"),
        ("[social]\ntricksters = 0", "social.rules=paper", "thesis"),
        ('[social]\nrules = "paper"', "social.rules=default", "plays"),
        ('[social]\nrules = "paper"', "social.menu=plays", "plays"),
        ('[social]\nmenu = "plays"', "social.rules=paper", "plays"),
    ],
)
def test_the_thesiss_settings_get_its_menu_unless_they_ask_otherwise(tmp_path, profile, options, menu):
    (tmp_path / "team.toml").write_text(profile)
    assert parse_who(f"cobot:profile={tmp_path}/team.toml,{options}").settings.social.menu == menu


@pytest.mark.parametrize(("options", "on_contact"), [("", True), (",social.menu=plays", False)])
def test_a_rule_gets_the_thesiss_menu_unless_asked_and_so_does_its_replay(
    play, examples, tmp_path, options, on_contact
):
    name = f"{examples}/rules.py:Ballot"
    result = play(f"brain={name}{options}", record=tmp_path)
    assert {each.moment == CONTACT for each in debates(result)} == {on_contact}
    replayed = replay(*tmp_path.glob("*.cobot"), brains={Team.T: name})
    assert (replayed.compared, replayed.mismatches) == (True, 0)


def test_the_ballot_example_leaves_honest_bots_their_common_favourite(play, examples):
    for each in debates(play(f"brain={examples}/rules.py:Ballot,social.tricksters=0,social.explore=0")):
        assert each.chosen in each.debate.proposed


def test_a_negotiation_rule_decides_for_its_own_side_only(play, brain):
    name = brain("def negotiate(self, heard, trust): return 1")
    result = play(f"brain={name},{LIARS}", "cobot:social.menu=thesis", rounds=2, size=5)
    assert all(
        each.roles == [Role.STORM] * (len(each.bots) - 1) + [Role.SUPPRESS] for each in debates(result)
    )
    assert any(
        each.roles[0] == Role.SUPPRESS or each.roles[-1] == Role.STORM for each in debates(result, Team.CT)
    )


def test_the_grudge_example_ends_trust_in_a_crude_liar_at_once(play, examples, tmp_path):
    (tmp_path / "crude.toml").write_text('[social]\ncast = ["crude"]\ntricksters = 0\nmenu = "thesis"')
    first = debates(play(f"brain={examples}/rules.py:Grudge,profile={tmp_path}/crude.toml"))[0]
    assert list(first.debate.caught) == ["Ash"]
    assert first.debate.trust[1] == pytest.approx([0, 1, 0.525])


def test_a_trust_rule_also_judges_false_actions():
    society, rules = Society.shipped(), CustomRules(trust=lambda dealing: dealing.before / 5)
    negotiator = Negotiator(SocialSettings(), society, np.random.default_rng(0), rules)
    negotiator.judge_conduct(society.character("Ash"), "bot:Bo", kept_word=False)
    assert society.character("Ash").trust_record("bot:Bo").trust == pytest.approx(0.1)


def test_tricksters_still_drop_a_role_that_a_custom_rule_gave_them():
    society, settings = Society.shipped(), SocialSettings(false_actions=1)
    given = settings, society, np.random.default_rng(0)
    chooser = RoleChooser(*given, Negotiator(*given, CustomRules(choice=lambda heard, trust: 1)))
    squad = [
        Member(society.character("Ash"), Personality.CRUDE),
        Member(society.character("Bo"), Personality.HONEST),
    ]
    suppressing_pays = np.array([[0.0, 0, 9, 9]] * 2)
    chooser.utilities.lists = lambda bots, situation: (suppressing_pays, suppressing_pays)
    decision = chooser.decide(squad, Situation((Reach.MEDIUM,) * 2, True, Reach.MEDIUM))
    assert (decision.chosen, decision.shirkers) == (1, [0])


def test_the_white_lies_example_lies_and_a_rule_of_truth_does_not(play, brain, examples):
    first = debates(play(f"brain={examples}/rules.py:WhiteLies,{LIARS}"))[0]
    assert first.lied == first.bots
    honest = brain("def lie(self, sincere, selfish, trust): return None")
    assert not any(each.lied for each in debates(play(f"brain={honest},{LIARS}")))


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("def command(self, bot): return 1 / 0", r"crashed: ZeroDivisionError.*brain_0\.py:3$"),
        ("def command(self, bot): return Command('C')", "'C' is no destination.*T spawn"),
        ("def command(self, bot): raise SystemExit(0)", r"crashed: SystemExit: 0 at .*brain_0\.py:3$"),
        ("raise SystemExit", "cannot load.*SystemExit at"),
        ("def command(self, bot): return Command((1, 2))", r"\(1, 2\) is no destination"),
        ("def command(self, bot): return Command((float('nan'), 0, 0))", "is no destination"),
        ("def command(self, bot): return Command('stay', Pace.WALK)", "role is a cobot.Role"),
        ("def command(self, bot): return Command(role=Role.FLANK)", "only a play gives FLANK"),
        ("def commands(self, bot): return None", r"nothing calls Mine\.commands: did you mean command"),
        ("def command(self, bot): return 'A'", "not a cobot.Command"),
        ("def command(self, bot) return", "cannot load.*SyntaxError"),
        ("def negotiate(self, heard, trust): return 99", "negotiate gave 99"),
        ("def trust(self, before, kept_faith): return float('nan')", "trust gave nan"),
        ("def lie(self, sincere, selfish, trust): return [1]", "lie gave"),
        ("def vote(self, passed, trust): return 'yes'", "vote gave 'yes'"),
        ("def trust(self, before, kept_faith, juge): return 1", "no parameter 'juge': did you mean judge"),
        ("def negotiate(self, heard, trust, judge): return 0", "it has heard, trust, squad, menu, situation"),
        ("def lie(self, sincere): return None", "must begin with the parameters sincere, selfish, trust"),
    ],
)
def test_a_mistake_in_a_brain_is_named_in_one_line(play, brain, line, complaint):
    with pytest.raises(CobotError, match=complaint) as raised:
        play(f"brain={brain(line)},{LIARS}")
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--as cobot:brain=missing.py:Mine", "No such file"),
        ("--as cobot:brain=cobot", "FILE.py:Class"),
        ("--as cobot:brain=cobot:Team", "neither"),
        ("--as cobot:solo,brain=cobot:TeamBrain", "solo"),
        ("--against yapb:3", "--server"),
        ("--map cs_italy", "only bomb maps"),
        ("--cvar mp_c4timer=10", "--server"),
    ],
)
def test_what_cannot_be_played_is_refused_before_it_starts(options, complaint):
    error = CliRunner().invoke(app, ["match", "--sandbox", *options.split()]).exception
    assert isinstance(error, CobotError)
    assert complaint in str(error)


def test_match_plays_a_brain_in_the_sandbox_when_there_is_no_server(examples, monkeypatch):
    monkeypatch.delenv("COBOT_SERVER_DIR", raising=False)
    monkeypatch.chdir(examples.parent)
    options = "match --as cobot:brain=examples/rush.py:Rush --size 2 --rounds 1 --jobs 1 --json"
    figures = json.loads(CliRunner().invoke(app, options.split(), catch_exceptions=False).stdout)
    assert (figures["sandbox"], figures["rounds"], set(figures["sides"])) == (True, 2, {"t", "ct"})


def test_the_rush_example_plants_on_a_real_server(server_dir, examples):
    spec = MatchSpec(
        server_dir, "de_dust", Nobody(), Cobot(brain=f"{examples}/rush.py:Rush"), size=2, rounds=1
    )
    assert play_match(spec).rounds == [(Team.T, "Target_Bombed")]


@pytest.mark.parametrize(
    ("misspelt", "meant"), [("lies", "lie"), ("negociate", "negotiate"), ("beginRound", "begin_round")]
)
def test_a_misspelt_hook_beside_a_right_one_is_named(misspelt, meant):
    mine = type("Mine", (cobot.TeamBrain,), {"command": lambda *_: None, misspelt: lambda *_: None})
    with pytest.raises(CobotError, match=rf"nothing calls Mine\.{misspelt}: did you mean {meant}\?"):
        check_spelling(mine)


def test_a_misspelt_override_of_an_inherited_hook_is_named():
    parent = type("Parent", (cobot.TeamBrain,), {"command": lambda *_: None})
    with pytest.raises(CobotError, match="did you mean command"):
        check_spelling(type("Mine", (parent,), {"comand": lambda *_: None}))


def test_helpers_and_counters_may_be_named_like_hooks(play, brain):
    lines = [
        "lies = 0",
        "def trusts(self): return True",
        "def command(self, bot): return Command('stay') if all(self.trusts() for _ in [1]) else None",
    ]
    assert play(f"brain={brain(*lines)}").rounds
