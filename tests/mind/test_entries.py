"""Going into a held place behind a flashbang."""

from math import dist

import numpy as np
import pytest

from cobot import Command, Role
from cobot.mind.settings import Tactics
from cobot.wire.messages import Item, Pace, State, Team
from cobot.world.navigation.navigator import Navigator
from mind.scene import Scene, bot, carrying

ARMED = carrying(Item.AK47, Item.FLASHBANG)


def step(scene, slot):
    """A tenth of a second of running along its route, unless it is told to wait."""
    body, route = scene.bots[slot], scene.routes[slot]
    if scene.standing[slot].pace == Pace.WAIT or body.waypoint == len(route):
        return
    here, there = np.array(body.pos), np.array(route[body.waypoint])
    away = np.linalg.norm(there - here)
    body.waypoint += int(away <= 23)
    body.pos = tuple((here + (there - here) * min(23 / (away + 1e-9), 1)).tolist())


def walk(scene, seconds):
    for _ in range(round(seconds * 10)):
        for slot in (1, 2):
            step(scene, slot)
        scene.tick(seen={11: scene.guard}, by=[3])


def approach(seed=0, weapons=ARMED, **settings):
    """Two bots make for a corner, behind which a mate far off sees a guard. Ends at the first throw."""
    bots = [bot(1, 128, 1000, weapons=weapons), bot(2, 128, 1050, weapons=weapons), bot(3, 128, 1024)]
    scene = Scene(Team.T, bots, seed=seed, **settings)
    scene.enemies = [11]
    scene.run(1)
    scene.guard = guard_round_a_corner(scene)
    scene.bots[3].pos = (3000.0, 1024.0, 0.0)
    while not throws(scene) and scene.time < 8:
        walk(scene, 0.1)
    return scene


def guard_round_a_corner(scene):
    """In the side lane that the bots are heading for."""
    return (1000.0, 1800.0 if scene.routes[1][0][1] > 1000 else 200.0, 0.0)


def throws(scene):
    return [order for order in scene.orders if order.toss]


def paces(scene):
    return {scene.standing[slot].pace for slot in (1, 2)}


@pytest.mark.parametrize("seed", range(3))
def test_the_group_stops_out_of_sight_and_flashes_the_guard(seed):
    scene = approach(seed)
    (order,) = throws(scene)
    assert order.toss.grenade == Item.FLASHBANG
    assert dist(order.toss.point[:2], scene.guard[:2]) < 100
    scene.bots[order.slot].state |= State.THROWING
    walk(scene, 2)
    assert paces(scene) == {Pace.WAIT}
    navigator = Navigator(scene.atlas)
    in_view = scene.atlas.sees[navigator.spot_at(scene.guard)]
    assert not any(in_view[navigator.spot_at(scene.bots[slot].pos)] for slot in (1, 2))


def test_all_go_together_once_the_flashbang_is_due_to_burst():
    scene = approach()
    thrower = scene.bots[throws(scene)[0].slot]
    thrower.state |= State.THROWING
    walk(scene, 2)
    thrower.state, thrower.weapon = 0, Item.FLASHBANG
    walk(scene, 0.7)
    assert paces(scene) == {Pace.WAIT}
    walk(scene, 0.8)
    assert paces(scene) == {Pace.RUN}
    assert len(throws(scene)) == 1


def test_when_no_throw_will_do_each_tries_once_and_they_go_without():
    scene = approach()
    walk(scene, 2.5)
    assert sorted(order.slot for order in throws(scene)) == [1, 2]
    assert Pace.WAIT not in paces(scene)


@pytest.mark.parametrize(
    ("command", "entering"),
    [(Command(), True), (Command(role=Role.SUPPRESS), True), (Command(pace=Pace.RUN), False)],
)
def test_only_a_bot_that_is_told_where_or_how_to_go_is_left_out(command, entering):
    assert bool(throws(approach(command=command))) == entering


@pytest.mark.parametrize("lack", [{"weapons": carrying(Item.AK47)}, {"tactics": Tactics(grenades=False)}])
def test_without_flashbangs_they_walk_straight_in(lack):
    scene = approach(**lack)
    assert not throws(scene)
    assert dist(scene.bots[1].pos, scene.guard) < 800
