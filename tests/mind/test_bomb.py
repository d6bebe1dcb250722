"""The bomb: choosing a site, sharing out a defuse, and getting away from the blast."""

from collections import Counter
from math import dist

import pytest

from cobot.wire.messages import Item, Mate, Role, Sound, SoundKind, State, Team, Thing, ThingKind, UseKind
from mind.scene import ENEMIES, SITE_A, SITE_B, Scene, bot, carrying


def planted(team, bots, seconds_left=30.0, **options):
    scene = Scene(team, bots, tactics={"plays": ["retake"]}, **options)
    scene.game.bomb_planted, scene.game.bomb_time_left = True, seconds_left
    scene.things = [Thing(ThingKind.PLANTED_BOMB, 1, SITE_A)]
    scene.run(1)
    return scene


def at_the_bomb(kit=0):
    return [bot(slot, 2240, 1720 + 40 * slot, state=State.KIT if slot == kit else 0) for slot in (1, 2, 3)]


def defusers(scene):
    uses = {slot: scene.standing[slot].use for slot in scene.bots}
    return [slot for slot, use in uses.items() if use and use.kind == UseKind.HOLD]


@pytest.mark.parametrize("kit", [1, 3])
def test_the_kit_holder_defuses_and_the_others_watch_the_ways_in(kit):
    scene = planted(Team.CT, at_the_bomb(kit))
    assert defusers(scene) == [kit]
    for slot in {1, 2, 3} - {kit}:
        assert scene.intention(slot) == "cover"
        assert scene.standing[slot].look is None or dist(scene.standing[slot].look, SITE_A) > 100


def test_another_takes_over_within_a_second_when_the_defuser_dies():
    scene = planted(Team.CT, at_the_bomb(kit=2))
    del scene.bots[2]
    scene.run(1)
    assert len(defusers(scene)) == 1


def test_a_human_at_the_bomb_is_left_to_defuse():
    assert defusers(planted(Team.CT, at_the_bomb(), mates=[Mate(4, SITE_A, State.BUSY)])) == []


@pytest.mark.parametrize("team", [Team.T, Team.CT])
def test_bots_run_from_a_bomb_that_nobody_can_stop(team):
    scene = planted(team, at_the_bomb(), seconds_left=3.0)
    assert all(dist(scene.goal(slot), SITE_A) > 1400 for slot in scene.bots)
    assert defusers(scene) == []


TAP = [Sound(SoundKind.DEFUSING, SITE_A, 50.0, 1)]


def on_the_bomb(scene):
    return [slot for slot in scene.bots if dist(scene.goal(slot), SITE_A) < 100]


def guards():
    return [bot(slot, 1700 + 60 * slot, 1000) for slot in (1, 2, 3)]


@pytest.mark.parametrize(("seconds_left", "turning_back"), [(4.0, 0), (5.8, 3)])
def test_fleeing_terrorists_turn_back_only_for_a_defuse_that_can_finish(seconds_left, turning_back):
    scene = planted(Team.T, guards(), seconds_left)
    scene.run(0.5, sounds=TAP)
    assert len(on_the_bomb(scene)) == turning_back


def test_a_tap_of_the_bomb_draws_one_terrorist_until_he_sees_that_nobody_is_there():
    scene = planted(Team.T, guards())
    scene.tick(sounds=TAP)
    scene.run(0.5)
    (checker,) = [slot for slot in scene.bots if scene.intention(slot) == "stop defuser"]
    scene.arrive(checker)
    scene.run(1)
    assert "stop defuser" not in {scene.intention(slot) for slot in scene.bots}


def test_a_defuser_who_is_seen_draws_them_all():
    scene = planted(Team.T, guards())
    scene.tick(sounds=TAP)
    scene.run(0.5, seen={11: SITE_A}, by=[1])
    assert len(on_the_bomb(scene)) == 3


def sites_attacked(defence, rounds, seed):
    """`defence(site, round)` gives the enemies met there, and whether the attack wins."""
    carrier = bot(1, 128, 1000, state=State.HAS_BOMB, weapons=carrying(Item.AK47, Item.C4))
    scene, sites = Scene(Team.T, [carrier], seed=seed), []
    for number in range(rounds):
        scene.run(0.2)
        sites.append(min(SITE_A, SITE_B, key=lambda site: dist(site, scene.goal(1))))
        met, won = defence(sites[-1], number)
        scene.tick(seen=dict.fromkeys(ENEMIES[:met], sites[-1]))
        scene.next_round(Team.T if won else Team.CT)
    return Counter(sites)


@pytest.mark.parametrize("seed", range(3))
def test_both_sites_are_attacked_and_a_stacked_one_less(seed):
    even = sites_attacked(lambda site, number: (2 + number % 2, number % 2 == 0), 30, seed)
    stacked = sites_attacked(lambda site, number: (5, False) if site == SITE_A else (0, True), 30, seed)
    assert min(even[SITE_A], even[SITE_B]) >= 6
    assert stacked[SITE_B] > max(even[SITE_B], 18)


@pytest.mark.parametrize(("stacking", "sites"), [(0, 2), (1, 1)])
def test_guards_share_out_the_sites_unless_their_tactics_stack_them(stacking, sites):
    scene = Scene(
        Team.CT, [bot(slot, 2944, 880 + 48 * slot) for slot in (1, 2, 3, 4)], tactics={"stacking": stacking}
    )
    for _ in range(6):
        scene.run(1)
        held = {min(SITE_A, SITE_B, key=lambda site: dist(site, scene.goal(slot))) for slot in scene.bots}
        assert len(held) == sites
        scene.next_round(Team.CT)


@pytest.mark.parametrize(("is_defusing", "cases"), [(False, 1), (True, 0)])
def test_a_bot_too_hurried_to_play_its_role_teaches_the_tables_nothing(is_defusing, cases):
    bots, thesis = at_the_bomb(kit=1)[:1], {"social": {"menu": "thesis"}}
    scene = (
        planted(Team.CT, bots, seconds_left=6.5, **thesis) if is_defusing else Scene(Team.CT, bots, **thesis)
    )
    scene.tick(seen={ENEMIES[0]: (2300.0, 1400.0, 0.0)})
    assert (scene.standing[1].role == Role.NONE) == is_defusing
    scene.run(4)
    scene.next_round(Team.CT)
    scene.tick()
    assert scene.society.character("Bot 1").traits.encounters == scene.society.pool.counts.sum() == cases
