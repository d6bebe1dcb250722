"""Openings, formations, rotations and saving, on a map with three lanes and two sites."""

from collections import Counter
from math import dist

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cobot.mind.events import PlayCalled
from cobot.mind.plays import OPENINGS
from cobot.mind.settings import Tactics
from cobot.wire.messages import Item, Role, Sound, SoundKind, State, Team, Thing, ThingKind, UseKind
from mind.scene import SITE_A, SITE_B, Scene, bot, carrying
from tiny_maps import bomb_map, hostage_map, vip_map

CARRIER = 5


def team(side, *plays, make_map=bomb_map, seed=0, roles="fixed", **fields):
    bots = [bot(slot, 128 if side == Team.T else 2944, 880 + 48 * slot, **fields) for slot in range(1, 6)]
    if side == Team.T and make_map is bomb_map:
        bots[-1].state, bots[-1].weapons = State.HAS_BOMB, carrying(Item.AK47, Item.C4)
    return Scene(side, bots, make_map, seed=seed, tactics={"plays": plays}, social={"roles": roles})


def site_near(pos):
    return min(SITE_A, SITE_B, key=lambda site: dist(site, pos))


def flankers(scene):
    opening = scene.noted(PlayCalled)[0]
    return [slot for slot, role in zip(opening.slots, opening.roles, strict=True) if role == Role.FLANK]


@pytest.mark.parametrize("opening", [play.name for play in OPENINGS])
@settings(max_examples=2)
@given(seed=st.integers(0, 99))
def test_no_opening_keeps_the_carrier_from_planting(opening, seed):
    scene = team(Team.T, opening, "swing", seed=seed)
    carrier = scene.bots[CARRIER]
    while dist(carrier.pos, site_near(carrier.pos)) > 200 and scene.time < 70:
        scene.walk(1)
    assert scene.standing[CARRIER].use.kind == UseKind.PLANT
    assert all(call.slots[0] != CARRIER for call in scene.noted(PlayCalled) if len(call.slots) > 1)
    assert CARRIER not in flankers(scene)


def test_fakers_get_to_the_other_site_while_the_rest_wait():
    scene = team(Team.T, "fake", "swing")
    scene.walk(14)
    real = next(text for text in scene.plans() if text.startswith("Go "))[3]
    decoy = SITE_B if real == "A" else SITE_A
    assert len(flankers(scene)) == 2
    for slot, body in scene.bots.items():
        assert (dist(body.pos, decoy) < 1100) == (slot in flankers(scene))
        assert dist(body.pos, SITE_A if real == "A" else SITE_B) > 700


def test_a_lane_where_the_enemy_waited_is_left_for_another():
    scene = team(Team.CT, "group", "swing", make_map=hostage_map)
    ways = []
    for _ in range(12):
        scene.run(0.5)
        ways.append(any(y > 1600 for x, y, _ in scene.routes[1] if 600 < x < 2600))
        scene.tick(seen=dict.fromkeys(range(11, 16), (1700.0, 1900.0, 0.0)))
        scene.next_round(Team.NONE)
    assert sum(ways[2:]) <= 1


def test_a_split_takes_two_lanes_to_one_site():
    scene = team(Team.T, "split", "swing")
    scene.walk(6)
    flanker = scene.bots[flankers(scene)[0]]
    assert abs(flanker.pos[1] - scene.bots[CARRIER].pos[1]) > 500


@pytest.mark.parametrize(("play", "guards"), [("crossfire", [2, 3]), ("stack", [5])])
def test_a_formation_shares_the_guards_out(play, guards):
    scene = team(Team.CT, play)
    scene.run(1)
    assert sorted(Counter(site_near(scene.goal(slot)) for slot in scene.bots).values()) == guards


def test_a_reserve_waits_between_the_sites_and_goes_where_the_first_enemy_shows():
    scene = team(Team.CT, "scout", "hold", "swing")
    scene.walk(8)
    reserve = scene.noted(PlayCalled)[0].slots[2:]
    assert all(abs(scene.bots[slot].pos[1] - 1000) < 450 for slot in reserve)
    scene.run(1, sounds=[Sound(SoundKind.SHOT, (1500.0, 200.0, 0.0), 50.0, 1)])
    scene.walk(6)
    assert all(dist(scene.bots[slot].pos, SITE_B) < 650 for slot in reserve)


@pytest.mark.parametrize(("play", "left_behind"), [("rotate", 0), ("reinforce", 1), ("hold", 2)])
def test_a_rotation_brings_over_as_many_as_it_says(play, left_behind):
    scene = team(Team.CT, "crossfire", play, "swing")
    scene.walk(8)
    strong, _ = Counter(site_near(body.pos) for body in scene.bots.values()).most_common(1)[0]
    spotter = min(scene.bots, key=lambda slot: dist(scene.bots[slot].pos, strong))
    scene.run(1, seen=dict.fromkeys((11, 12, 13), (1500.0, strong[1], 0.0)), by=[spotter])
    scene.walk(12)
    assert sum(site_near(body.pos) != strong for body in scene.bots.values()) == left_behind


@pytest.mark.parametrize(("money", "saves"), [(500, True), (9000, False)])
def test_a_hopeless_retake_is_given_up_only_for_a_gun_that_could_not_be_bought_again(money, saves):
    scene = Scene(
        Team.CT, [bot(1, 2944, 1000, money=money)], social={"roles": "fixed"}, tactics={"plays": []}
    )
    scene.game.bomb_planted, scene.game.bomb_time_left = True, 30.0
    scene.things = [Thing(ThingKind.PLANTED_BOMB, 1, SITE_A)]
    scene.run(1)
    assert (scene.noted(PlayCalled)[-1].play == "save") == saves
    assert (dist(scene.goal(1), SITE_A) > 1400) == saves


@pytest.mark.parametrize(
    ("money", "seconds_left", "saves"), [(500, 40, True), (9000, 40, False), (500, 120, False)]
)
def test_a_last_attacker_saves_when_he_is_poor_and_time_is_short(money, seconds_left, saves):
    scene = Scene(Team.T, [bot(1, 128, 1000, money=money, state=State.HAS_BOMB)])
    scene.game.time_left = seconds_left
    scene.run(1)
    assert (scene.intention(1) == "save") == saves


def test_a_save_is_taken_back_once_the_numbers_are_even():
    scene = Scene(
        Team.CT, [bot(1, 2944, 1000, money=500)], social={"roles": "fixed"}, tactics={"plays": ["race"]}
    )
    scene.game.bomb_planted, scene.game.bomb_time_left = True, 30.0
    scene.things = [Thing(ThingKind.PLANTED_BOMB, 1, SITE_A)]
    scene.run(1)
    scene.enemies = []
    scene.run(1)
    assert [call.play for call in scene.noted(PlayCalled)][-2:] == ["save", "race"]
    assert dist(scene.goal(1), SITE_A) < 100


def test_a_loner_does_not_trade_on_what_a_mate_sees():
    scene = Scene(Team.T, [bot(1, 300, 200), bot(2, 300, 260, state=State.FIGHTING)], teamwork=False)
    scene.run(0.5, seen={11: (1000.0, 200.0, 0.0)})
    assert scene.intention(1) != "trade"


def test_a_misspelt_play_is_refused_and_any_case_will_do():
    assert Tactics(plays=[" Rush"]).plays == ("rush",)
    with pytest.raises(ValueError, match="rush"):
        Tactics(plays=["rsuh"])


@pytest.mark.parametrize("make_map", [hostage_map, vip_map])
@pytest.mark.parametrize("side", [Team.T, Team.CT])
def test_hostage_and_vip_maps_use_the_same_plays(make_map, side):
    scene = team(side, make_map=make_map, roles="random")
    scene.things = [Thing(ThingKind.HOSTAGE, 1, (96.0, 1900.0, 0.0))] if make_map is hostage_map else []
    scene.walk(10)
    moments = {call.moment.value for call in scene.noted(PlayCalled)}
    assert moments - {"entry"} == ({"posts"} if side == Team.T else {"opening"})


def test_a_guard_fires_through_cover_only_just_after_an_enemy_has_gone_behind_it():
    scene = team(Team.CT, "crossfire", "hold")
    scene.walk(8)
    x, y, z = scene.bots[1].pos
    assert scene.standing[1].fire_at is None
    scene.tick(seen={11: (x - 200, y, z)}, by=[1])
    scene.run(0.5)
    assert scene.standing[1].fire_at[:2] == (x - 200, y)
    scene.run(2)
    assert scene.standing[1].fire_at is None


def test_a_guard_moves_to_another_post_close_by_now_and_then():
    scene = Scene(Team.CT, [bot(1, 2944, 1000)], tactics={"plays": ["crossfire", "swing"]})
    scene.walk(10)
    posts = [scene.goal(1)]
    for _ in range(8):
        scene.walk(5)
        posts.append(scene.goal(1))
    assert 0 < max(dist(post, posts[0]) for post in posts) < 500


def test_characters_differ_in_skill_and_with_full_money_no_gun_is_bought_by_most():
    bought, skills = Counter(), set()
    for first in (1, 16):
        bots = [
            bot(first + n, 128, 900, money=9000, weapons=carrying(), state=State.BUY_ZONE) for n in range(10)
        ]
        scene = Scene(Team.T, bots)
        scene.game.can_buy = True
        for _ in range(4):
            for order in scene.run(0.1):
                bought.update(order.buy[:1])
                skills.add(order.skill_offset)
            scene.next_round(Team.T)
    assert bought.most_common(1)[0][1] < 0.6 * bought.total()
    assert bought[Item.AWP] and len(bought) >= 3
    assert len(skills) > 3 and max(map(abs, skills)) <= 3
