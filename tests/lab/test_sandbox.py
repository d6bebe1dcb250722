import json
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest
from typer.testing import CliRunner

from cobot.cli.main import app
from cobot.lab.matches.contestants import Cobot, Zbot
from cobot.lab.matches.match import MatchSpec
from cobot.lab.playback.commentary import Commentary
from cobot.lab.playback.replay import replay
from cobot.lab.sandbox import rates
from cobot.lab.sandbox.game import Sandbox
from cobot.lab.sandbox.match import bundled_atlases, play_sandbox
from cobot.mind.events import CONTACT, Negotiation, NegotiationEnded, Note, Option, PlayEvent
from cobot.support.errors import CobotError
from cobot.wire import messages as wire
from cobot.wire.codec import encode
from cobot.wire.messages import Item, Order, Orders, Phase, Role, Team, Use, UseKind
from cobot.wire.recording import Header, Kind, Recorder, Recording
from cobot.world.atlas import Atlas
from talks import baiting

SPEC = MatchSpec(Path(), "de_dust", Cobot(), size=3, rounds=1, seed=3, journal=True)


def test_one_seed_gives_one_match_and_its_recording_replays(tmp_path):
    first, second = play_sandbox(SPEC), play_sandbox(replace(SPEC, record=tmp_path))
    assert (first.rounds, first.players, first.journal) == (second.rounds, second.players, second.journal)
    assert first.kills(Team.T) + first.kills(Team.CT) == sum(player.deaths for player in first.players) > 0
    result = replay(next(tmp_path.iterdir()))
    assert (result.ticks, result.compared, result.mismatches) == (len(first.tick_ms), True, 0)


@pytest.mark.parametrize(
    ("change", "named"),
    [({"them": Zbot(1)}, "--server"), ({"map": "de_x"}, "de_dust"), ({"size": 17}, "1 to 16")],
)
def test_what_the_sandbox_cannot_play_is_refused(change, named):
    with pytest.raises(CobotError, match=named):
        play_sandbox(replace(SPEC, **change))


@pytest.mark.parametrize(
    ("plant", "defuse", "outcome"),
    [(False, False, "Target_Saved"), (True, False, "Target_Bombed"), (True, True, "Bomb_Defused")],
)
def test_the_bomb_decides_a_round_with_no_fight(plant, defuse, outcome):
    atlas = Atlas.from_bytes(bundled_atlases()["de_dust"])
    game = Sandbox(atlas, [(Team.T, "t"), (Team.CT, "ct")], seed=0)
    site = tuple(atlas.node_pos[atlas.objectives[0].nodes[0]].tolist())

    def send(slot, goal, use, until):
        game.obey(Orders(orders=[Order(slot, path=wire.Path(1, [wire.Waypoint(goal)]), use=use)]))
        while not until() and not game.rounds:
            game.step()

    game.step()
    assert game.phase == Phase.FREEZE
    atlas.sees = atlas.sees & False
    spawn = game.players[0].pos
    send(1, site, Use(UseKind.PLANT) if plant else None, until=lambda: game.explodes)
    send(1, spawn, None, until=lambda: game.players[0].pos != site)
    send(2, site, Use(UseKind.HOLD) if defuse else None, until=lambda: False)
    assert [each.outcome for each in game.rounds] == [outcome]


def test_the_fit_finds_the_rate_that_a_recording_was_made_at(tmp_path):
    """A rifle at close range kills every 2 s; its bot dies as often, after three hits."""
    with Recorder(tmp_path / "a.cobot", Header(wire.Hello(), 0, {}, b"", b"")) as recorder:
        for step in range(1001):
            over = step > 0 and step % 20 == 0
            kills = [wire.Event(wire.EventKind.KILL, 0, *pair) for pair in ((1, 2), (2, 1))] * over
            view = wire.TeamView(
                Team.T, [wire.Body(1, weapon=Item.AK47)], events=[wire.Event(wire.EventKind.HURT)] * 3 * over
            )
            view.sightings = [wire.Sighting(2, pos=(300, 0, 0), seen_by=1)]
            tick = wire.Tick(time=step / 10, game=wire.Game(phase=Phase.LIVE), events=kills, views=[view])
            recorder.write(Kind.TICK, encode(tick))
    fitted = rates.fit([Recording(tmp_path / "a.cobot")])
    assert (fitted.kills_per_second[1][0], fitted.hits_per_kill, fitted.fitted_to_kills) == (0.5, 3, 50)


def test_the_demo_tells_of_a_lie():
    story = CliRunner().invoke(app, ["demo", "--rounds", "3"]).stdout
    assert all(words in story for words in ("Round 3", "Agreed: ", "lies to get his way"))


def test_the_events_of_a_match_come_back_the_same_from_msgpack():
    events = [note.event for note in play_sandbox(replace(SPEC, rounds=2)).journal]
    assert any(isinstance(event, Negotiation) and event.debate for event in events)
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(events), type=list[PlayEvent]) == events


def commentary_on(*events):
    lines = []
    commentary = Commentary(lines.append)
    for event in events:
        commentary.note(Note(65, Team.T, event))
    return [line.removeprefix("  1:05 T ").strip() for line in lines]


def test_commentary_says_who_proposed_what_who_lied_and_who_was_voted_out():
    fair, selfish = [Role.STORM, Role.STORM, Role.SUPPRESS], [Role.SUPPRESS, Role.STORM, Role.STORM]
    options = [Option(CONTACT, None, roles) for roles in (fair, selfish)]
    assert commentary_on(baiting(caught=True, place="B\x1b", options=options, moment=CONTACT)) == [
        "Ash, Bo and Cy meet the enemy at B?.",
        "Ash proposes: Bo and Cy storm, Ash suppresses.",
        "Bo and Cy propose: Ash and Bo storm, Cy suppresses.",
        "Ash lies to get his way: he would rather suppress than storm. Bo and Cy catch him.",
        "Ash is voted out.",
        "Agreed: Ash and Bo storm, Cy suppresses.",
        "Lying changes nothing.",
    ]


def test_commentary_says_who_goes_first_and_what_a_lie_changed():
    assert commentary_on(baiting(caught=False), NegotiationEnded(1, died=["Bo"], killers=["Ash"])) == [
        "Ash, Bo and Cy are about to enter B.",
        "Ash proposes: go in behind flashes, Bo first.",
        "Bo and Cy propose: go in behind flashes, Ash first.",
        "Ash lies to get his way: he would rather suppress than storm. Nobody notices.",
        "Agreed: go in behind flashes, Bo first.",
        "Lying works for Ash. Honest lists would have given: go in behind flashes, Ash first.",
        "After Ash lied about B: Bo died, and Ash got a kill.",
    ]


def test_the_demo_in_json():
    report = json.loads(CliRunner().invoke(app, ["demo", "--rounds", "1", "--json"]).stdout)
    assert report["rounds"] == 1
    assert report["encounters"] > 0
