"""Deathmatch and free-for-all, and rounds whose objective does not count."""

from math import dist

import pytest
from msgspec.structs import replace

from cobot.mind.events import BotFault
from cobot.wire.messages import Item, Pace, Sighting, State, Team, TeamView, Tick
from mind.scene import Scene, bot, carrying


def deathmatch(team, bots, **mode):
    scene = Scene(team, bots)
    scene.game = replace(scene.game, **{"respawning": True, "no_objectives": True} | mode)
    return scene


@pytest.mark.parametrize("team", [Team.T, Team.CT])
def test_bots_keep_moving_and_stay_out_of_the_enemys_spawn(team):
    scene = deathmatch(team, [bot(1, 1200, 1000), bot(2, 1200, 900)])
    spawn = scene.atlas.spot_pos[scene.atlas.spawns[Team.CT if team == Team.T else Team.T][0]].tolist()
    travelled, nearest = 0.0, 1e9
    for _ in range(400):
        before = scene.bots[1].pos
        scene.walk(0.1, seen={11: tuple(spawn)})
        travelled += dist(before, scene.bots[1].pos)
        nearest = min(nearest, dist(scene.goal(1), spawn))
    assert travelled > 0.75 * 230 * 40
    assert nearest > 300
    assert {order.pace for order in scene.orders} == {Pace.RUN}
    assert not scene.noted(BotFault)


@pytest.mark.parametrize(("no_objectives", "plants"), [(False, True), (True, False)])
def test_the_bomb_is_planted_in_a_deathmatch_only_where_it_counts(no_objectives, plants):
    carrier = bot(1, 300, 1000, state=State.HAS_BOMB, weapons=carrying(Item.AK47, Item.C4))
    scene = deathmatch(Team.T, [carrier, bot(2, 300, 900)], no_objectives=no_objectives)
    scene.walk(25)
    assert any(order.use for order in scene.orders) == plants
    assert scene.intention(2) == "roam"


def test_once_the_bomb_is_spent_the_team_hunts():
    scene = Scene(Team.CT, [bot(1, 2300, 1000)])
    scene.run(1)
    assert scene.intention(1) != "hunt"
    scene.game.no_objectives = True
    scene.run(1)
    assert scene.intention(1) == "hunt"


def test_in_a_free_for_all_each_bot_has_all_others_for_enemies_and_knows_only_what_it_saw():
    scene = deathmatch(Team.T, [bot(1, 300, 1000), bot(2, 1200, 1000)], free_for_all=True)
    views = [TeamView(Team.T, [body], owner=slot) for slot, body in scene.bots.items()]
    views[0].sightings = [Sighting(11, 0.1, (600.0, 1000.0, 0.0), Item.AK47, 1)]
    orders = scene.brain.think(Tick(0, 1, 0.1, scene.game, scene.players, 0b100_0000_0011, [], views)).orders
    assert [order.slot for order in orders if order.path] == [1, 2]
    first, second = (mind.context.beliefs for mind in scene.brain.minds)
    assert (first.enemies, list(first.contacts)) == ([2, 11], [11])
    assert (second.enemies, list(second.contacts)) == ([1, 11], [])


def test_a_bot_shops_again_when_a_plugin_hands_it_money():
    scene = Scene(Team.T, [bot(1, 300, 1000, weapons=carrying(Item.GLOCK18), state=State.BUY_ZONE)])
    scene.game.can_buy = True
    scene.run(8)
    scene.bots[1].money = 16000
    assert any(Item.VESTHELM in order.buy for order in scene.run(0.3))
