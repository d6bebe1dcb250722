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
from cobot.world.rules import RUN_SPEED, Reach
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


def test_mates_who_set_out_from_one_place_string_out_into_a_file():
    lineup = [(Team.T, "a"), (Team.T, "b"), (Team.T, "c"), (Team.CT, "unseen")]
    game = Sandbox(Atlas.from_bytes(bundled_atlases()["de_dust"]), lineup, seed=0, dummies=[Team.CT])
    game.step()
    game.phase, game.phase_ends = Phase.LIVE, 99
    path = wire.Path(1, [wire.Waypoint((2000.0, 0.0, 0.0))])
    for player in game.players[:3]:
        player.pos = (0.0, 0.0, 0.0)
        game.obey(Orders(orders=[Order(player.slot, path=path)]))
    for _ in range(40):
        game.step()
    last, second, first = sorted(player.pos[0] for player in game.players[:3])
    assert first == pytest.approx(40 * RUN_SPEED / 10)
    assert 50 <= first - second <= 110
    assert 50 <= second - last <= 110


def share_of_doorways_won(atlas, attackers, *, moving=True, flash=False):
    """Terrorists come into sight of a guard 400 units off, who stands and faces them. All have rifles."""
    lineup = [(Team.CT, "guard"), *((Team.T, f"t{n}") for n in range(attackers))]
    game, won, duels = Sandbox(atlas, lineup, seed=0), 0, 400
    guard, *entering = game.players
    for _ in range(duels):
        game.phase, game.phase_ends = Phase.OVER, 0
        game.step()
        game.phase, game.phase_ends = Phase.LIVE, game.time + 99
        for player in game.players:
            player.gun, player.pos, player.yaw = Item.AK47, (400.0 * (player is guard), 0.0, 0.0), 180.0
        if flash:
            entering[0].weapons |= 1 << Item.FLASHBANG
            game.obey(Orders(orders=[Order(2, toss=wire.Throw(Item.FLASHBANG, guard.pos))]))
        atlas.sees[:] = False
        for _ in range(16):
            game.step()
        atlas.sees[:] = True
        path = wire.Path(1, [wire.Waypoint(guard.pos)] * moving)
        game.obey(Orders(orders=[Order(each.slot, path=path, look=guard.pos) for each in entering]))
        while game.phase == Phase.LIVE:
            game.step()
        won += game.rounds[-1].winner == Team.T
    return won / duels


def test_who_comes_round_a_corner_is_at_a_loss_unless_he_has_a_mate_or_a_flashbang(monkeypatch):
    """The size of that loss is whatever a fit finds, so it is given here."""
    given = msgspec.structs.replace(rates.Rates.shipped(), moving_factor=0.89, seen_first_seconds=0.08)
    monkeypatch.setattr(rates.Rates, "shipped", lambda: given)
    atlas = Atlas.from_bytes(bundled_atlases()["de_dust"])
    atlas.sees = atlas.sees.copy()
    alone = share_of_doorways_won(atlas, 1)
    assert alone < share_of_doorways_won(atlas, 1, moving=False)
    assert share_of_doorways_won(atlas, 2) > alone + 0.2
    assert share_of_doorways_won(atlas, 1, flash=True) > alone + 0.08


def test_who_is_ahead_of_his_group_waits_for_it():
    atlas = Atlas.from_bytes(bundled_atlases()["de_dust"])
    game = Sandbox(atlas, [(Team.T, "ahead"), (Team.T, "behind"), (Team.CT, "dummy")], 0, [Team.CT])
    while game.phase != Phase.LIVE:
        game.step()
    ahead, behind, _ = game.players
    ahead.pos, behind.pos = (400.0, 0.0, 0.0), (0.0, 0.0, 0.0)
    path = wire.Path(1, [wire.Waypoint((9000.0, 0.0, 0.0))])
    game.obey(Orders(orders=[Order(1, path=path, group=0b10), Order(2, path=path, group=0b01)]))
    for _ in range(50):
        game.step()
    assert 0 < ahead.pos[0] - behind.pos[0] < 70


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
    assert (fitted.hits_per_kill, fitted.fitted_to_kills) == (3, 50)
    assert fitted.kills_per_second[1 + Reach.MEDIUM][0] == pytest.approx(0.5, abs=0.002)


def test_the_fit_finds_who_is_seen_first_and_what_a_flashbang_does(tmp_path):
    """Bot 1 throws at two guards and blinds one for 1.5 s. He runs in, and is seen 0.3 s before he sees."""
    with Recorder(tmp_path / "a.cobot", Header(wire.Hello(), 0, {}, b"", b"")) as recorder:
        recorder.write(Kind.ORDERS, encode(Orders(orders=[Order(1, toss=wire.Throw(Item.FLASHBANG))])))
        for step in range(50):
            runner = wire.Body(1, (900.0 - 20 * step, 0, 0), weapons=1 << Item.FLASHBANG)
            runner.state = wire.State.THROWING * (step == 1)
            guards = [wire.Body(2), wire.Body(3, state=wire.State.BLIND * (15 <= step < 30))]
            views = [wire.TeamView(Team.T, [runner]), wire.TeamView(Team.CT, guards)]
            views[0].sightings = [wire.Sighting(2, seen_by=1)] * (step >= 23)
            views[1].sightings = [wire.Sighting(1, seen_by=2)] * (step >= 20)
            kills = [wire.Event(wire.EventKind.KILL, 0, 2, 1)] * (step == 49)
            tick = wire.Tick(time=step / 10, game=wire.Game(phase=Phase.LIVE), events=kills, views=views)
            recorder.write(Kind.TICK, encode(tick))
    fitted = rates.fit([Recording(tmp_path / "a.cobot")])
    assert (fitted.seen_first_seconds, fitted.blinded_share, fitted.blind_seconds) == (0.3, 0.5, 1.5)


def test_the_demo_tells_of_a_lie():
    story = CliRunner().invoke(app, ["demo", "--rounds", "3"]).stdout
    assert all(words in story for words in ("Round 3", "Agreed: ", "so he sends a false list"))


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
        "Ash wants to suppress rather than storm, so he sends a false list; Bo and Cy catch him.",
        "Ash is voted out.",
        "Agreed: Ash and Bo storm, Cy suppresses.",
        "The lie changes nothing.",
    ]


def test_commentary_says_who_goes_first_and_what_a_lie_changed():
    assert commentary_on(baiting(caught=False), NegotiationEnded(1, died=["Bo"], killers=["Ash"])) == [
        "Ash, Bo and Cy are about to enter B.",
        "Ash proposes: go in behind flashes, Bo first.",
        "Bo and Cy propose: go in behind flashes, Ash first.",
        "Ash wants Bo to go first in his place, so he sends a false list; nobody notices.",
        "Agreed: go in behind flashes, Bo first.",
        "The lie works: Bo goes first instead of Ash.",
        "After Ash lied about B: Bo died, and Ash got a kill.",
    ]


def test_the_demo_in_json():
    report = json.loads(CliRunner().invoke(app, ["demo", "--rounds", "1", "--json"]).stdout)
    assert report["rounds"] == 1
    assert report["encounters"] > 0
