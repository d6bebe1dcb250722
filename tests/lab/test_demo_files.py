"""The reader of GoldSrc demos, on made-up demos and on public ones."""

import math
import os
import struct
from pathlib import Path

import numpy as np
import pytest

from cobot.lab.aiming.demos import true_state
from cobot.lab.aiming.demos.true_state import DemoReader
from cobot.lab.aiming.duel_samples import duel_samples
from cobot.lab.aiming.hand_fitting import fit_hand
from cobot.support.errors import CobotError
from cobot.wire.messages import Item, PlayerKind, Truth
from demo_writer import CARRIED, Demo, Player, duels


@pytest.fixture
def file(tmp_path):
    return tmp_path / "game.dem"


def states(file, slot):
    truths = [it for it in DemoReader(file).messages() if isinstance(it, Truth)]
    return [player for truth in truths for player in truth.players if player.slot == slot]


def standing(frames=30, **options):
    demo = Demo()
    for _ in range(frames):
        demo.frame({1: Player(0, 0, 2, 1), 2: Player(400, 0, 177, -6, ducking=True)}, **options)
    return demo


def test_each_player_gets_the_duel_that_his_view_and_position_give(file):
    standing(recoil=(-2, 0.5)).save(file)
    own, other = (states(file, slot)[-1] for slot in (1, 2))
    assert (own.weapon, own.duel.target, own.duel.weapons, own.duel.loaded) == (
        Item.AK47,
        2,
        CARRIED,
        1 << Item.AK47,
    )
    assert (own.duel.off_yaw, own.duel.kick_pitch, own.duel.range) == pytest.approx((2.5, -2, 400), abs=0.05)
    assert own.duel.off_pitch == pytest.approx(1 - 2 + math.degrees(6 / 400), abs=0.01)
    assert (other.weapon, other.duel.target) == (Item.AK47, 1)
    assert (other.duel.off_yaw, other.duel.off_pitch) == pytest.approx(
        (-3, -6 + math.degrees(9 / 400)), abs=0.02
    )


def test_a_player_aims_at_where_his_screen_draws_a_moving_enemy(file):
    demo = Demo()
    for _ in range(60):
        y = 200 * (demo.time + 0.02)
        demo.frame({1: Player(0, 0, math.degrees(math.atan2(y - 20, 1000))), 2: Player(1000, y)})
    duel = states(demo.save(file), 1)[-1].duel
    assert duel.off_yaw == pytest.approx(0, abs=0.02)
    assert duel.drift_yaw == pytest.approx(math.degrees(200 / 1000), rel=0.06)


def test_a_mate_is_no_target_and_nor_is_a_player_whom_the_server_no_longer_sends(file):
    demo = Demo(models=("leet", "arctic", "sas"))
    for frame in range(45):
        demo.frame({1: Player(0, 0), 2: Player(400, 0), **({3: Player(400, 90)} if frame < 20 else {})})
    targets = [state.duel and state.duel.target for state in states(demo.save(file), 1)]
    assert (targets[2], targets[-1]) == (3, None)


def test_a_spectator_teaches_nothing(file):
    demo = DemoReader(standing(80, spectating=True).save(file))
    assert list(demo.messages()) and not states(file, 1) and not demo.view_tracks


@pytest.mark.parametrize(
    ("shooter", "bots", "who"),
    [
        (1, (), (PlayerKind.HUMAN, "Alice")),
        (2, (), (PlayerKind.HUMAN, "Bob")),
        (2, [2], (PlayerKind.OTHER_BOT, "Bob")),
    ],
)
def test_shots_hits_and_kills_go_to_the_player_who_made_them(file, shooter, bots, who):
    demo = DemoReader(duels(0, 4, shooter, bots=bots).save(file))
    found = duel_samples(demo.messages())
    assert list(found) == [who]
    assert (found[who].shot_counts.shots.sum(), found[who].shot_counts.hits.sum()) == (8, 4)
    assert demo.kill_errors == pytest.approx([0] * 4, abs=0.01)
    assert demo.seconds == pytest.approx(4)


@pytest.mark.parametrize(
    "message",
    [
        b"\x08Welcome\n\0",
        b"\x11\x03\x10\x00\x00",  # one ping
        b"\x14" + bytes(16) + b"\x01" + bytes(5),  # a see-through static entity
        b"\x17\x73" + bytes(12),  # blood
        b"\x17\x0d" + bytes(8) + b"\x05\0\x09\0",  # a decal on a door
        b"\x17\x1d" + bytes(5) + b"\x02" + bytes(16) + b"Round 2\0",  # text that types itself out
        b"\x35\x01\x03\x00abc",  # voice
    ],
)
def test_other_messages_change_nothing(file, message):
    assert states(standing(more=message).save(file), 2) == states(standing().save(file), 2)


def _with(offset, layout, value):
    data = bytearray(standing().data())
    struct.pack_into(layout, data, offset, value)
    return data


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: b"", "is not a demo"),
        (lambda: b"HL2DEMO\0" + bytes(2000), "is not a demo"),
        (lambda: standing().data()[:100], "is cut short"),
        (lambda: standing().data()[:5000], "is cut short"),
        (lambda: _with(540, "<i", 0), "never finished"),
        (lambda: standing().data(protocol=47), "protocol 47"),
        (lambda: standing().data(game=b"tfc"), "another game"),
        (lambda: standing(more=b"\x32\0").data(), "HLTV"),
        (lambda: _with(544, "B", 77), "unknown kind, 77"),
        (lambda: _with(544 + 9 + 464, "<i", 2**31 - 1), "impossible length"),
        (lambda: _with(544 + 9 + 464, "<i", -5), "impossible length"),
        (lambda: standing(recoil=(math.nan, 0)).data(), "impossible number"),
        (lambda: standing(more=b"\xc8").data(), "unknown message, 200"),
        (lambda: standing(more=b"\x35\x01\xff\xff").data(), "past the end"),
    ],
)
def test_an_unreadable_demo_gets_one_line_that_names_it_and_the_cause(file, make, reason):
    file.write_bytes(make())
    with pytest.raises(CobotError, match=rf"^\S+game\.dem .*{reason}.*\Z"):
        states(file, 1)


def test_an_oversized_demo_is_refused(file, monkeypatch):
    os.truncate(standing().save(file), 1 << 30)
    with pytest.raises(CobotError, match="too large: the limit is 512 MB"):
        states(file, 1)
    monkeypatch.setattr(true_state, "MAX_HOURS", 0.0001)
    with pytest.raises(CobotError, match="too long"):
        states(standing().save(file), 1)


@pytest.mark.filterwarnings("error")
def test_a_demo_with_random_damage_gives_finite_samples_or_one_line(file):
    rng, whole, outcomes = np.random.default_rng(0), np.frombuffer(duels(0, 1, 2).data(), np.uint8), set()
    for _ in range(200):
        data, places = whole.copy(), rng.choice(np.flatnonzero(whole), rng.integers(1, 4))
        data[places] = rng.integers(256, size=len(places))
        file.write_bytes(data)
        demo = DemoReader(file)
        try:
            found = duel_samples(demo.messages())
        except CobotError as error:
            outcomes.add(len(str(error).splitlines()))
        else:
            assert all(np.isfinite(np.hstack(each.samples)).all() for each in found.values())
            assert fit_hand(demo.view_tracks) is None
            outcomes.add("read")
    assert outcomes == {1, "read"}


def test_in_public_demos_the_killer_looks_at_his_victim():
    if not os.environ.get("COBOT_DEMOS_DIR"):
        pytest.skip("needs demos of real games: set COBOT_DEMOS_DIR")
    demos = [DemoReader(file) for file in Path(os.environ["COBOT_DEMOS_DIR"]).glob("*.dem")]
    assert sum(len(each.times) for demo in demos for each in duel_samples(demo.messages()).values()) > 100
    assert np.median([error for demo in demos for error in demo.kill_errors]) < 1
