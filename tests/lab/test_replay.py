"""The brain on recordings from a real server, over real sockets."""

import json
import shutil
from functools import cache
from math import dist
from pathlib import Path

import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

from cobot.cli.main import app
from cobot.lab.playback.replay import daemon_for, exchanges, replay
from cobot.service.bundled import DEFAULT, bundled
from cobot.support.errors import CobotError
from cobot.wire.codec import encode
from cobot.wire.messages import Item, Order, Orders, State, Team, UseKind
from cobot.wire.recording import Kind, Recorder, Recording, release
from cobot.world.atlas import Atlas, Goal

WITH_A_DEFUSE = Path(__file__).parents[1] / "released" / "0.2.0" / "bomb.cobot"


@cache
def played(path):
    """Each tick with the orders it gets."""
    recording = Recording(path)
    with daemon_for(recording) as daemon:
        return [(tick, orders) for tick, orders, _ in exchanges(recording, daemon)]


def standing_orders(path, team):
    """For each tick: the team's living bots, each with its latest order and the end of its latest route."""
    latest, ends = {}, {}
    for tick, orders in played(path):
        for order in orders.orders:
            latest[order.slot] = order
            if order.path and order.path.waypoints:
                ends[order.slot] = order.path.waypoints[-1].pos
        bodies = [body for view in tick.views if view.team == team for body in view.bodies]
        yield tick, [(body, latest.get(body.slot, Order()), ends.get(body.slot)) for body in bodies]


def rewrite(target, answers, **header):
    with Recorder(target, replace(Recording(DEFAULT).header, **{"release": release()} | header)) as recorder:
        for tick, orders in answers:
            recorder.write(Kind.TICK, encode(tick))
            recorder.write(Kind.ORDERS, encode(orders))
    return target


@pytest.mark.parametrize("path", bundled(), ids=lambda path: path.stem)
def test_the_orders_are_the_expected_ones(path):
    result = CliRunner().invoke(app, ["replay", str(path), "--check", "--json"])
    report = json.loads(result.stdout)
    assert (report["compared"], report["mismatches"]) == (True, 0), "if meant: cobot replay --update"
    assert report["ticks"] > 500
    assert set(report["tick_ms"]) >= {"p50", "p99"}


def test_the_same_seed_gives_the_same_orders_and_another_does_not(tmp_path):
    opening = played(DEFAULT)[:400]
    assert replay(rewrite(tmp_path / "same.cobot", opening)).mismatches == 0
    assert replay(rewrite(tmp_path / "other.cobot", opening, seed=12345)).mismatches > 0


def test_check_fails_on_one_changed_order_and_says_when(tmp_path):
    (first, _), *rest = played(DEFAULT)[:50]
    path = rewrite(tmp_path / "a.cobot", [(first, Orders(orders=[Order(slot=31)])), *rest])
    error = CliRunner().invoke(app, ["replay", str(path), "--check"]).exception
    assert f"on 1 of 50 ticks, first at {first.time:.2f} s" in str(error)


def test_another_releases_recording_replays_but_is_not_compared(tmp_path):
    result = replay(rewrite(tmp_path / "old.cobot", played(DEFAULT)[:200], seed=12345, release="0.0.1"))
    assert (result.ticks, result.compared, result.mismatches) == (200, False, 0)


def test_a_check_with_nothing_to_compare_fails_until_orders_are_expected(tmp_path):
    path = str(rewrite(tmp_path / "old.cobot", played(DEFAULT)[:50], release="0.0.1"))
    assert "another release" in str(CliRunner().invoke(app, ["replay", path, "--check"]).exception)
    assert [
        CliRunner().invoke(app, ["replay", path, flag]).exit_code for flag in ("--update", "--check")
    ] == [0, 0]


def test_a_recording_cut_by_a_crash_replays_up_to_the_cut(tmp_path):
    path = rewrite(tmp_path / "cut.cobot", played(DEFAULT)[:200])
    path.write_bytes(path.read_bytes()[:-2000])
    result = replay(path)
    assert 100 < result.ticks < 200
    assert result.mismatches == 0


def test_a_recording_that_ends_before_its_expected_orders_does_not_pass(tmp_path):
    shutil.copy(DEFAULT.with_suffix(".expected"), tmp_path / "cut.expected")
    result = replay(rewrite(tmp_path / "cut.cobot", played(DEFAULT)[:50]))
    assert result.mismatches == len(played(DEFAULT)) - 50


def test_damaged_expected_orders_are_named(tmp_path):
    shutil.copy(DEFAULT, tmp_path / "a.cobot")
    (tmp_path / "a.expected").write_text("?")
    with pytest.raises(CobotError, match=r"a\.expected is damaged"):
        replay(tmp_path / "a.cobot")


def test_the_story_shows_decisions():
    story = CliRunner().invoke(app, ["replay"]).stdout
    assert all(words in story for words in ("Round ", "Agreed: ", "The bomb is planted."))


def test_the_carrier_heads_for_a_site_and_plants_there():
    atlas = Atlas.from_bytes(Recording(DEFAULT).header.atlas)
    sites = [
        pos for goal in atlas.objectives if goal.kind == Goal.BOMB_SITE for pos in atlas.node_pos[goal.nodes]
    ]
    planting = {
        (body.state & State.HAS_BOMB, end)
        for tick, bots in standing_orders(DEFAULT, Team.T)
        for body, order, end in bots
        if order.use and order.use.kind == UseKind.PLANT and not tick.game.bomb_planted
    }
    assert planting
    for carries, end in planting:
        assert carries
        assert min(dist(end, pos) for pos in sites) < 64


def test_one_bot_defuses_while_the_others_cover_it():
    defusers = [
        sum(bool(order.use) and order.use.kind == UseKind.HOLD for _, order, _ in bots)
        for path in (*bundled(), WITH_A_DEFUSE)
        for tick, bots in standing_orders(path, Team.CT)
        if tick.game.bomb_planted and len(bots) > 1
    ]
    assert max(defusers) == 1


def test_rescuers_make_for_the_hostages():
    path = DEFAULT.with_stem("hostages")
    atlas = Atlas.from_bytes(Recording(path).header.atlas)
    hostages = [atlas.spot_pos[goal.spot] for goal in atlas.objectives if goal.kind == Goal.HOSTAGE]
    ends = {end for _, bots in standing_orders(path, Team.CT) for *_, end in bots if end}
    assert min(dist(end, hostage) for end in ends for hostage in hostages) < 200


def test_bots_buy_only_where_and_when_they_can():
    buyers = [
        (tick.game.can_buy, body.state & State.BUY_ZONE, order.buy)
        for tick, orders in played(DEFAULT)
        for order in orders.orders
        for view in tick.views
        for body in view.bodies
        if order.buy and body.slot == order.slot
    ]
    assert all(in_time and in_zone for in_time, in_zone, _ in buyers)
    assert any(Item.VEST in items or Item.VESTHELM in items for *_, items in buyers)
