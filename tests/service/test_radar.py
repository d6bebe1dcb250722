"""The radar's data and guards, over HTTP."""

import json
import socket
import sys
import webbrowser
from queue import SimpleQueue
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.parse import urlsplit

import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

from cobot.cli.main import app
from cobot.lab.playback.replay import replay
from cobot.mind.events import Negotiation
from cobot.mind.settings import TeamSettings
from cobot.service.bundled import DEFAULT
from cobot.service.radar.frames import FrameBuilder
from cobot.service.radar.server import Radar
from cobot.service.settings import Settings
from cobot.support.errors import CobotError
from cobot.wire.messages import Score, Team
from service.watching import frames_of, get, opening, scripted_server, server
from talks import baiting

BOTH_MENUS = {Team.T: TeamSettings(), Team.CT: TeamSettings().with_default_menu("thesis")}


@pytest.fixture(scope="module")
def idle():
    with Radar(live=True) as radar:
        yield radar


@pytest.fixture
def live():
    with Radar(live=True) as radar:
        yield radar


@pytest.fixture(scope="module")
def watched():
    """The orders and the frames of a round."""
    with Radar(live=False) as radar:
        with server(make_spectator=radar.new_feed, teams=BOTH_MENUS) as (_, ask):
            orders = [ask(tick) for tick in opening()]
        return orders, frames_of(radar)


def test_watching_changes_no_order(watched):
    with server(teams=BOTH_MENUS) as (_, ask):
        assert [ask(tick) for tick in opening()] == watched[0]


def test_each_team_expects_as_many_enemies_as_are_alive(watched):
    for frame in watched[1]:
        for side, team in frame["teams"].items():
            alive = [player["team"] for player in frame["players"] if player["alive"]]
            if side in alive:
                assert sum(team["heat"][1]) / 1000 == pytest.approx(len(alive) - alive.count(side), abs=0.4)


def test_the_option_shown_as_chosen_has_the_strongest_urge(watched):
    whys = [player["why"] for frame in watched[1] for player in frame["players"] if player.get("why")]
    for why in whys:
        strengths = [option.get("strength", -1) for option in why["options"]]
        assert why["chosen"] == strengths.index(max(strengths))
    assert {"team plan", "play role", "trade"} <= {why["options"][why["chosen"]]["source"] for why in whys}


def test_a_negotiation_gets_its_outcome_only_in_later_frames(watched):
    states = [bool(talk["afterwards"]) for frame in watched[1] for talk in frame["talks"] if talk["id"] == 1]
    assert states == sorted(states)
    assert set(states) == {False, True}


def test_the_demo_shows_the_match_that_it_tells_and_its_liar_loses_trust(monkeypatch, lying_pays):
    opened, frames = SimpleQueue(), []

    def look_and_press_ctrl_c(seconds):
        frames.extend(frames_of(SimpleNamespace(url=opened.get(timeout=30))))
        raise KeyboardInterrupt

    monkeypatch.setenv("BROWSER", "any")
    monkeypatch.setattr(webbrowser, "open", opened.put)
    monkeypatch.setattr("cobot.cli.radar_option.time", SimpleNamespace(sleep=look_and_press_ctrl_c))
    run = CliRunner().invoke(app, ["demo", "--rounds", "1", "--radar", "--json"])
    assert run.exit_code == 0
    result, last = json.loads(run.stdout), frames[-1]
    talks = [talk for talk in last["talks"] if talk["kind"] != "broken"]
    assert sum("Ash" in talk["lied"] for talk in talks) == result["lies"]["Ash"] > 0
    for talk in talks:
        liars = [bot for i, bot in enumerate(talk["bots"]) if talk["told"][i] != talk["lists"][i]]
        assert liars == talk["lied"]
        assert all(talk["votes"][i][i] for i in range(len(talk["bots"])))
    ash = next(player["slot"] for player in last["players"] if player["name"] == "Ash")
    assert max(trust for _, subject, trust in last["teams"]["T"]["trust"] if subject == ash) < 0.5


def test_a_replay_shows_the_recorded_trust_and_the_scoreboard_s_score():
    ticks = opening()[:10]
    names = [player.identity for player in ticks[0].players if player.team == Team.T][:3]
    lie = baiting(caught=True)
    lie = replace(lie, bots=names, debate=replace(lie.debate, lied=[], trust=[[0.11] * 3] * 3))
    with Radar(live=False) as radar:
        with scripted_server(radar) as (ask, say):
            for tick in ticks:
                ask(replace(tick, game=replace(tick.game, score=Score(t=7, ct=3))))
                if tick is ticks[3]:
                    say(Team.T, lie)
        teams = frames_of(radar)[-1]["teams"]
    assert [trust for *_, trust in teams["T"]["trust"]].count(0.11) == 6
    assert (teams["T"]["score"], teams["CT"]["score"]) == (7, 3)


def test_a_replay_gives_each_bot_the_role_that_the_recorded_talk_gave_it():
    notes = []
    with Radar(live=False) as radar:
        replay(DEFAULT, journal=notes.append, make_spectator=radar.new_feed)
        frames = frames_of(radar)
    first = next(note for note in notes if isinstance(note.event, Negotiation) and note.event.lied)
    players = next(frame for frame in frames if frame["time"] > first.time + 1)["players"]
    shown = {player["name"]: player["role"] for player in players if player["team"] == first.team.name}
    assert [shown[bot] for bot in first.event.bots] == [role.name.lower() for role in first.event.roles]


def test_a_live_game_is_drawn_only_when_asked_for_and_forgotten_when_it_ends(live):
    alone = {team: TeamSettings(teamwork=False) for team in (Team.T, Team.CT)}
    with server(make_spectator=live.new_feed, teams=alone) as (_, ask):
        for tick in opening()[:10]:
            ask(tick)
        assert frames_of(live) == []
        for tick in opening()[10:20]:
            ask(tick)
        (frame,) = frames_of(live)
        assert [bool(player["why"]) for player in frame["players"]] == [True] * 10
    assert get(live.url + "games") == b"[]"


def test_ticks_are_answered_while_a_browser_reads_nothing(live):
    with server(make_spectator=live.new_feed) as (daemon, ask), socket.socket() as stalled:
        game = json.loads(get(live.url + "games"))[0]["id"]
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", urlsplit(live.url).port))
        stalled.sendall(f"GET /games/{game}/chart HTTP/1.1\r\nHost: localhost\r\n\r\n".encode() * 30)
        frames_of(live)
        for tick in opening()[:50]:
            ask(tick)
        assert daemon.timings.count == 50
        assert frames_of(live)


def test_a_fault_in_the_radar_is_counted_and_the_game_goes_on(live, monkeypatch):
    monkeypatch.setattr(FrameBuilder, "follow", lambda *_: 1 / 0)
    with server(make_spectator=live.new_feed, fail_fast=False) as (daemon, ask):
        assert [ask(tick).seq for tick in opening()[:2]] == [tick.seq for tick in opening()[:2]]
        assert daemon.counts["faults"] == 2


@pytest.mark.parametrize("path", ["", "games"])
@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "other.example"}, 400),
        ({"Host": "localhost.other.example"}, 400),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_other_hosts_and_origins_are_refused(idle, path, headers, status):
    with pytest.raises(HTTPError) as refusal:
        get(idle.url + path, **headers)
    assert refusal.value.code == status


def test_it_is_off_by_default_on_loopback_and_open_to_a_tunnel(idle):
    assert not Settings().radar
    assert urlsplit(idle.url).hostname == "127.0.0.1"
    assert b"CO-Bot radar" in get(idle.url, Host="localhost:8000", Origin="http://localhost:8000")


def test_a_taken_port_is_named(idle):
    port = urlsplit(idle.url).port
    with pytest.raises(CobotError, match=f"cannot listen on port {port}"):
        Radar(live=True, port=port)


def test_a_missing_extra_gives_the_pip_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    with pytest.raises(CobotError, match=r'pip install "\.\[radar\]"'):
        Radar(live=True)
