"""Single bots: thinking again, temperament, roles and grenades."""

from itertools import combinations
from math import dist

import numpy as np
import pytest

from cobot import Command
from cobot.wire.messages import Item, Mate, Pace, Role, Sound, SoundKind, State, Team, Thing, ThingKind
from cobot.world.navigation.navigator import Navigator
from mind.scene import Scene, bot, carrying

DOWN_THE_LANE = (1000.0, 200.0, 0.0)


def test_a_bot_keeps_its_intention_and_route_while_nothing_happens():
    scene = Scene(Team.T, [bot(1, 128, 200)])
    scene.run(0.5)
    assert scene.routes[1]
    assert not any(order.path for order in scene.run(3))


def test_news_makes_a_bot_think_again_on_that_very_tick():
    scene = Scene(Team.T, [bot(1, 128, 200, weapon=Item.KNIFE, weapons=carrying())])
    scene.run(0.3)
    scene.tick(seen={11: DOWN_THE_LANE})
    assert scene.intention(1) == "close in"
    assert dist(scene.goal(1), DOWN_THE_LANE) < 100


def test_an_intention_is_dropped_once_its_reason_is_gone():
    scene = Scene(Team.T, [bot(1, 128, 200, weapon=Item.GLOCK18, weapons=carrying(Item.GLOCK18))])
    scene.things = [Thing(ThingKind.WEAPON, 7, (300.0, 200.0, 0.0), Item.AK47)]
    scene.run(0.3)
    assert scene.intention(1) == "loot"
    scene.bots[1].weapons, scene.bots[1].weapon, scene.things = carrying(Item.AK47), Item.AK47, []
    scene.run(1.2)
    assert scene.intention(1) == "attack"


def test_a_bot_that_gets_nowhere_is_given_a_new_route():
    scene = Scene(Team.T, [bot(1, 128, 200, state=State.TRAVELLING)])
    scene.run(1)
    scene.bots[1].stalled = 3.0
    assert any(order.path for order in scene.run(0.2))


def test_a_far_goal_that_shifts_a_little_is_no_reason_for_a_new_route():
    scene = Scene(Team.T, [bot(1, 128, 1000)])

    def routes_to_bomb_at(x):
        scene.things = [Thing(ThingKind.DROPPED_BOMB, 1, (x, 200.0, 0.0))]
        return [order.path for order in scene.run(1) if order.path]

    assert routes_to_bomb_at(1000.0)
    assert not routes_to_bomb_at(1040.0)
    assert routes_to_bomb_at(1400.0)


@pytest.mark.parametrize(("drop", "sets_out_again"), [(0, False), (64, True)])
def test_a_bot_that_has_fallen_from_its_post_goes_back(drop, sets_out_again):
    scene = Scene(Team.CT, [bot(1, 2944, 1000)])
    scene.run(1)
    scene.arrive(1)
    x, y, z = scene.goal(1)
    scene.bots[1].pos = (x + 30, y, z - drop)
    assert any(order.path for order in scene.run(1)) == sets_out_again


def test_temperaments_differ_only_in_their_options():
    def play(aggressive):
        bots = [bot(1, 2900, 200), bot(2, 200, 700, health=20)]
        own_pace = Command(pace=Pace.RUN)  # which keeps them out of entries
        scene = Scene(Team.T, bots, aggressive=aggressive, social={"menu": "thesis"}, command=own_pace)
        calm = scene.run(2)
        scene.run(0.5, seen={11: (700.0, 200.0, 0.0)}, by=[1])
        return calm, scene.intention(2)

    (bold_orders, bold), (wary_orders, wary) = play(True), play(False)
    assert bold_orders == wary_orders
    assert (bold, wary) == ("join fight", "take cover")


@pytest.mark.parametrize("mate_fights", [False, True])
def test_a_bot_steps_out_on_an_enemy_only_while_a_mate_keeps_him_busy(mate_fights):
    scene = Scene(Team.T, [bot(1, 300, 200, state=State.FIGHTING * mate_fights), bot(2, 200, 700)])
    scene.run(0.5, seen={11: DOWN_THE_LANE}, by=[1])
    assert (scene.intention(2) == "trade") == mate_fights


def test_a_stormer_goes_for_the_enemy_and_a_suppressor_stays():
    def play(role):
        social = {"roles": role, "tricksters": 0}
        scene = Scene(Team.T, [bot(1, 300, 200), bot(2, 300, 300)], social=social)
        scene.run(1, seen={11: DOWN_THE_LANE})
        return scene

    storm, suppress = play("storm"), play("suppress")
    for slot in (1, 2):
        assert (storm.standing[slot].role, suppress.standing[slot].role) == (Role.STORM, Role.SUPPRESS)
        assert dist(storm.goal(slot), DOWN_THE_LANE) < 150
        assert dist(suppress.goal(slot), suppress.bots[slot].pos) < 100


def test_a_bot_far_ahead_waits_for_its_group():
    scene = Scene(Team.T, [bot(1, 128, 1000), bot(2, 128, 1050), bot(3, 128, 950)])
    scene.run(1)
    start, route = scene.bots[1].pos, scene.routes[1]
    scene.bots[1].pos = next(pos for pos in route if dist(pos, start) > 900)
    scene.run(1)
    assert scene.standing[1].pace == Pace.WAIT
    assert Pace.WAIT not in (scene.standing[2].pace, scene.standing[3].pace)


@pytest.mark.parametrize("mate_is_there", [False, True])
def test_a_grenade_is_thrown_at_an_enemy_but_never_at_a_mate(mate_is_there):
    round_the_corner = (1250.0, 560.0, 0.0)
    mate = Mate(2, (1250.0, 300.0, 0.0) if mate_is_there else (128.0, 1900.0, 0.0))
    scene = Scene(Team.T, [bot(1, 500, 380, weapons=carrying(Item.HEGRENADE))], mates=[mate])
    scene.enemies = [11]
    scene.run(0.3)
    throws = [order.toss for order in scene.run(2, sounds=[Sound(SoundKind.SHOT, round_the_corner, 50.0, 1)])]
    points = [throw.point for throw in throws if throw]
    assert bool(points) != mate_is_there
    assert all(dist(point, round_the_corner) < 350 for point in points)


@pytest.mark.parametrize("role", ["suppress", "storm"])
def test_only_a_stormer_leaves_its_post_for_a_mates_fight(role):
    social = {"roles": role, "tricksters": 0}
    scene = Scene(
        Team.CT, [bot(slot, 2900, 900 + 50 * slot) for slot in (1, 2, 3)], aggressive=True, social=social
    )
    scene.run(1)
    for slot in scene.bots:
        scene.arrive(slot)
    spotter, mate = min(combinations(scene.bots.values(), 2), key=lambda pair: dist(*(b.pos for b in pair)))
    navigator = Navigator(scene.atlas)
    post = navigator.spot_at(mate.pos)
    ways = np.where(scene.atlas.sees[post], np.inf, navigator.distances_from(post))
    scene.run(1, seen={11: tuple(scene.atlas.spot_pos[ways.argmin()].tolist())}, by=[spotter.slot])
    assert (dist(scene.goal(mate.slot), mate.pos) < 50) == (role == "suppress")
