"""`cobot audit` on made-up recordings: a fair bot, and one that breaks each limit in turn.

The bot stands in a hall facing east. Its enemy is straight ahead, and a wall hides the north-east corner.
"""

import json
import zlib

import pytest
from typer.testing import CliRunner

from cobot.cli.main import app
from cobot.wire import messages as wire
from cobot.wire.codec import encode
from cobot.wire.messages import Item, SoundKind, Team, ThingKind
from cobot.wire.recording import Header, Kind, Recorder
from tiny_maps import TinyMap

BSP = TinyMap(2048, 512).box((600, 300, 0), (616, 512, 512)).to_bytes()
BOT, ENEMY = 1, 2
HERE, AHEAD, HIDDEN, BEHIND = (
    (200.0, 200.0, 0.0),
    (900.0, 200.0, 0.0),
    (900.0, 480.0, 0.0),
    (40.0, 200.0, 0.0),
)
ATTACK = 1


def play(enemy=AHEAD, glance=True, reports=True, reaction=0.2, yaws=(), fires_at=9, **extra):
    """One second of messages, in which the enemy comes into view at 0.3 s."""
    players = [wire.Player(BOT, 1, team=Team.CT), wire.Player(ENEMY, 2, team=Team.T)]
    turns = iter(yaws)
    yaw = 0.0
    for seq in range(1, 11):
        now, there = seq / 10, extra.get("moves_to", enemy) if seq > 6 else enemy
        truth = wire.Truth(time=now, smokes=extra.get("smokes", []), blind=extra.get("blind", 0))
        truth.players = [
            wire.TruePlayer(BOT, HERE, 53.0, health=100, weapon=Item.AK47),
            wire.TruePlayer(ENEMY, there, 53.0, health=100),
        ]
        if glance and seq == 3:
            head = (*extra.get("seen_at", enemy)[:2], 60.0)
            truth.glances = [
                wire.Glance(BOT, ENEMY, now, (*HERE[:2], 53.0), fov=extra.get("fov", 0), point=head)
            ]
        for step in range(4, -1, -1):
            time, yaw = now - step / 50, next(turns, yaw)
            aims = time > 0.3 + reaction - 0.001
            buttons = ATTACK * (aims or time > fires_at)
            truth.commands.append(
                wire.Command(
                    BOT, time, 20, 0.0, yaw, buttons, ENEMY * aims, False, extra.get("inhuman", False)
                )
            )
        view = wire.TeamView(Team.CT, [wire.Body(BOT, HERE)], sounds=extra.get("sounds", []))
        view.things = extra.get("things", [])
        view.sightings = [wire.Sighting(ENEMY, now, there, seen_by=1)] * (reports and seq >= 3)
        yield Kind.TRUTH, truth
        yield Kind.TICK, wire.Tick(0, seq, now, players=players, views=[view])


@pytest.fixture
def audit(tmp_path):
    def run(messages, bsp=BSP, played_on=BSP):
        hello = wire.Hello(map="hall", map_crc=zlib.crc32(played_on))
        with Recorder(tmp_path / "play.cobot", Header(hello, 0, {}, b"", b"")) as recorder:
            for kind, message in messages:
                recorder.write(kind, encode(message))
        (tmp_path / "hall.bsp").write_bytes(bsp)
        arguments = ["audit", str(tmp_path / "play.cobot"), "--bsp", str(tmp_path / "hall.bsp"), "--json"]
        return CliRunner().invoke(app, arguments)

    return run


def unseen(enemy=HIDDEN, **extra):
    return {"enemy": enemy, "glance": False, "reports": False, "reaction": 9} | extra


def test_a_fair_bot_passes(audit):
    steps = [wire.Sound(SoundKind.STEP, (950.0, 160.0, 0.0), 75.0, 1)]
    bomb = [wire.Thing(ThingKind.PLANTED_BOMB, 1, AHEAD)]
    result = audit(play(yaws=[0, 0, 1, 3, 4, 4], sounds=steps, things=bomb))
    found = json.loads(result.stdout)
    assert (result.exit_code, found["violations"]) == (0, 0)
    assert found["min_reaction_ms"] == pytest.approx(200, abs=1)
    assert found["sightings_checked"] >= 9


@pytest.mark.parametrize(("edge", "fair"), [(199.99, True), (199.5, False)])
def test_a_line_may_graze_the_edge_of_a_chink_but_not_cut_it(audit, edge, fair):
    hall = TinyMap(2048, 512).box((600, 100, 0), (616, edge - 0.14, 512)).box((700, edge, 0), (716, 300, 512))
    found = json.loads(audit(play(), hall.to_bytes(), hall.to_bytes()).stdout)
    assert any("through a wall" in each["detail"] for each in found["first_violations"]) != fair


CHEATS = {
    "aimed after 100 ms": {"reaction": 0.1},
    "fired 20 ms after": {"fires_at": 0.31},
    "8750 degrees a second squared": {"yaws": [0, 0, 0, 3.5002]},
    "3750 degrees a second squared": {"yaws": [0, 0, 0, 1.5002], "inhuman": True},
    "1150 degrees a second": {"yaws": [23 * step for step in range(50)]},
    "950 degrees a second": {"yaws": [19 * step for step in range(50)], "inhuman": True},
    "saw player 2 through a wall": {"enemy": HIDDEN},
    "followed player 2 out of sight": {"moves_to": HIDDEN},
    "outside the view": {"enemy": BEHIND},
    "saw player 2 outside": {"enemy": (500.0, 30.0, 0.0), "fov": 40.0},
    "through smoke": {"smokes": [(500.0, 200.0, 50.0)]},
    "while blind": {"blind": 1},
    "where he was not": {"enemy": HIDDEN, "seen_at": AHEAD},
    "never seen": unseen(reaction=0.2),
    "without seeing him": unseen(reports=True),
    "too exactly": unseen(sounds=[wire.Sound(SoundKind.STEP, HIDDEN, 0.0, 1)]),
    "nobody in earshot": unseen(
        (2000.0, 480.0, 0.0), sounds=[wire.Sound(SoundKind.STEP, (2000, 480, 0), 200, 1)]
    ),
    "where the bomb is": unseen(things=[wire.Thing(ThingKind.PLANTED_BOMB, 1, HIDDEN)]),
}


@pytest.mark.parametrize("charge", CHEATS)
def test_a_bot_that_breaks_a_limit_is_caught(audit, charge):
    result = audit(play(**CHEATS[charge]))
    assert result.exit_code == 1
    assert any(charge in each["detail"] for each in json.loads(result.stdout)["first_violations"])


@pytest.mark.parametrize("yaws", [[0, 0, 0, 3], [21 * step for step in range(50)]])
@pytest.mark.parametrize("inhuman", [False, True])
def test_a_human_level_may_turn_harder_than_inhuman(audit, yaws, inhuman):
    assert audit(play(yaws=yaws, inhuman=inhuman)).exit_code == inhuman


def test_every_violation_is_counted_and_only_the_first_are_kept(audit):
    found = json.loads(audit(play(yaws=[23 * step for step in range(50)])).stdout)
    assert (found["violations"], len(found["first_violations"])) == (49, 20)


def test_a_glance_by_nobody_is_checked_like_any_other(audit):
    truth = wire.Truth(glances=[wire.Glance(0, ENEMY, 0.1, (*HERE[:2], 53.0), point=(*HIDDEN[:2], 60.0))])
    found = json.loads(audit([(Kind.TRUTH, truth)]).stdout)
    assert [each["detail"] for each in found["first_violations"]] == ["saw player 2 through a wall"]


def test_a_recording_without_true_state_is_refused(audit):
    result = audit(message for message in play() if message[0] == Kind.TICK)
    assert "holds no true state" in str(result.exception)


def test_a_sandbox_recording_is_not_blamed_on_the_map(audit):
    ticks = (message for message in play() if message[0] == Kind.TICK)
    assert "no true state: record with `cobot match --server" in str(audit(ticks, played_on=b"").exception)


def test_the_wrong_map_is_refused(audit):
    assert "is not the map" in str(audit(play(), TinyMap().to_bytes()).exception)
