"""What players type stays on the server unless the brain listed it, and what they are shown stays text."""

import random

import pytest

from cobot.wire.messages import EventKind, NamedArea, Notice, NoticeKind, Team, Tick
from world.map_files import nav_file

MATE, FOE, HUMAN = 1, 2, 3
NAV = nav_file([(0, 100, "Tunnel"), (100, 300, "BombsiteB")])


def seated(engine):
    engine.do("cobot_add_t", "cobot_add_ct")
    engine.run(1)
    assert engine.human(Team.T) == HUMAN
    engine.run(0.3)
    return engine


@pytest.fixture
def engine(start, brain):
    return seated(start(lockstep=1))


def shown(engine, brain, *notices):
    brain.order(notices=notices)
    return engine.run(0.5)


def chat(text, speaker=MATE, kind=NoticeKind.CHAT):
    return Notice(kind, HUMAN, HUMAN, text, speaker)


def test_only_whole_listed_lines_of_team_chat_reach_the_brain(engine, brain):
    brain.order(phrases=["rush b", "раш б", "sígueme", "#1 50% liar"])
    engine.run(0.3)
    understood = ['"  Rush   B!! "', "rush b", "РАШ Б", "¡SÍGUEME!", '"#1 50%, liar"']
    private = ["say_team rush b now", "say_team my password", "say rush b", "say_team", "say_team \udcd0"]
    for line in [*(f"say_team {line}" for line in understood), *private]:
        assert engine.do(f"as {HUMAN} {line}")[0].startswith(f"command {HUMAN} [say")
        engine.run(0.7)
    engine.do(*[f"as {HUMAN} say_team rush b"] * 20)
    engine.run(0.3)
    heard = ["rush b", "rush b", "раш б", "sígueme", "#1 50% liar", "rush b"]
    assert [(it.kind, it.actor, it.text) for it in brain.events(Team.T)] == [
        (EventKind.CHAT, HUMAN, text) for text in heard
    ]
    assert EventKind.CHAT not in [it.kind for it in brain.events(Team.CT) + brain.events()]


def test_a_bots_line_goes_to_one_team_mate_as_an_argument(engine, brain):
    lines = shown(
        engine, brain, chat('100% "Глеб"; %s #1 #Spec %\x01n'), chat("secret", FOE), chat("я" * 500)
    )
    assert lines == [
        f'SayText {HUMAN} {MATE} #Cstrike_Chat_T  100% "Глеб"; % s #1 # Spec % n|',
        f"SayText {HUMAN} {MATE} #Cstrike_Chat_T  {'я' * 80}|",
    ]
    engine.do("cobot_chat 0")
    engine.run(1)
    assert shown(engine, brain, chat("hello")) == []


def test_a_console_notice_reaches_only_the_human_it_is_for(engine, brain):
    notices = [
        (HUMAN, HUMAN, "70% one\ntwo"),
        (HUMAN, 99, "another's"),
        (1, 1, "a bot's"),
        (0, 0, "%s table"),
    ]
    lines = shown(engine, brain, *(Notice(NoticeKind.CONSOLE, *notice) for notice in notices))
    assert lines == ["[CO-Bot] %s table", f"console {HUMAN} 70% one", f"console {HUMAN} two"]


def test_trust_is_answered_from_the_last_report_with_the_brain_away(start, brain):
    engine = seated(start(lockstep=1, lockstep_timeout=1))
    assert shown(engine, brain, chat("Ash 82%", 0, NoticeKind.TRUST)) == []
    engine.do("cobot_trust")
    engine.run(0.3)
    assert brain.events()[-1].kind == EventKind.TRUST_QUERY
    engine.do("cobot_lockstep 0")
    brain.stop()
    engine.run(3)
    engine.do(f"as {HUMAN} say /TRUST", *[f"as {HUMAN} cobot_trust"] * 50)
    assert engine.run(0.2) == [f"SayText {HUMAN} {HUMAN} %s \x04Ash 82%|"]
    spectator = engine.human(name="Late")
    engine.do(f"as {spectator} say /trust")
    assert ["not connected" in line for line in engine.run(0.2) + engine.do("cobot_trust")] == [True, True]


def test_the_scoreboard_follows_a_players_language_and_the_servers(engine, brain):
    engine.do(f"setinfo {HUMAN} lang ru", "cobot_language es")
    engine.run(1)
    boards = [tick.players for tick in brain.all(Tick) if tick.players]
    assert [player.languages for player in boards[-1]] == ["", "", "ru es"]


def test_a_hit_from_where_a_human_mate_stands_is_put_down_to_him(engine, brain):
    for victim, y in ((MATE, 300), (MATE, 900), (FOE, 300)):
        engine.do(f"message Damage {victim} 0 30 0 -2000.0 {y}.0 36.0")
    engine.run(0.3)
    hits = [it for it in brain.events(Team.T) + brain.events(Team.CT) if it.kind == EventKind.TEAM_HIT]
    assert [(it.actor, it.target, it.value) for it in hits] == [(HUMAN, MATE, 30)]


def test_the_navs_place_names_are_sent_once_and_only_for_a_human(start, brain):
    engine = seated(start({"maps/one.nav": NAV}, lockstep=1))
    engine.human(Team.CT, "Other")
    engine.run(0.3)
    (tick,) = [tick for tick in brain.all(Tick) if tick.areas]
    assert len(tick.players) == 3
    assert tick.areas == [
        NamedArea("Tunnel", (0, 0, 0), (100, 256, 0)),
        NamedArea("BombsiteB", (100, 0, 0), (300, 256, 0)),
    ]


def test_no_damaged_nav_harms_the_server(start, brain):
    rng, files = random.Random(1), {}
    for number in range(40):
        data = bytearray(NAV)
        data[rng.randrange(8, len(data))] = 255
        files |= {f"maps/m{number}.nav": data[: len(data) - number % 2 * number], f"maps/m{number}.bsp": b"x"}
    engine = start(files)
    engine.do(*(f"map m{number}" for number in range(40)))
    assert not engine.said("fault")
