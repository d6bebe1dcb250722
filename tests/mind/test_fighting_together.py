"""Several guns on one enemy: firing lines, close groups, stepping out, and turning to unseen fire."""

from itertools import combinations
from math import atan2, degrees, dist, remainder

import pytest

from cobot.wire.messages import Event, EventKind, Item, Pace, Sound, SoundKind, State, Team
from mind.scene import SITE_A, SITE_B, Scene, bot

FIXED = {"roles": "fixed"}


def bearing(start, end):
    return degrees(atan2(end[1] - start[1], end[0] - start[0]))


def at_posts(play, seed=0):
    bots = [bot(slot, 2900, 900 + 50 * slot) for slot in range(1, 6)]
    scene = Scene(Team.CT, bots, seed=seed, tactics={"plays": [play, "hold"]}, social=FIXED)
    scene.run(1)
    for slot in scene.bots:
        scene.arrive(slot)
    scene.run(1)
    return scene


@pytest.mark.parametrize("seed", range(4))
def test_a_stack_stands_side_by_side_with_room_between(seed):
    gaps = [dist(a.pos, b.pos) for a, b in combinations(at_posts("stack", seed).bots.values(), 2)]
    assert min(gaps) >= 60
    assert max(gaps) < 400


def test_a_crossfire_stands_apart():
    assert min(dist(a.pos, b.pos) for a, b in combinations(at_posts("crossfire").bots.values(), 2)) >= 170


@pytest.mark.parametrize("side", [-1, 1])
def test_a_guard_steps_across_the_line_of_fire_of_a_mate_beside_him(side):
    scene = at_posts("stack")
    scene.bots[1].pos, scene.bots[2].pos = (2700.0, 1024.0, 0.0), (2700.0, 1024.0 + 100 * side, 0.0)
    scene.bots[3].pos = (2700.0, 1424.0, 0.0)
    scene.run(0.3, seen={11: (2000.0, 1024.0, 0.0)}, by=[1])
    assert [slot for slot in scene.bots if scene.intention(slot) == "step out"] == [2]
    assert -64 <= (scene.goal(2)[1] - 1024) * side <= 0
    assert dist(scene.goal(2), scene.bots[1].pos) > 32
    scene.run(3)
    assert scene.intention(2) != "step out"


@pytest.mark.parametrize("kind", [EventKind.HURT, EventKind.KILL])
def test_mates_turn_to_the_shot_that_hit_one_of_them_and_fire_back(kind):
    scene = Scene(Team.T, [bot(1, 600, 200), bot(2, 650, 250), bot(3, 600, 1800)])
    scene.run(1)
    shooter, other = (250.0, 200.0, 0.0), (1500.0, 200.0, 0.0)
    hit = Event(kind, scene.time, 11, 1, Item.M4A1, (300.0, 230.0, 60.0))
    scene.tick(hit, sounds=[Sound(SoundKind.SHOT, pos, 50.0, 3) for pos in (other, shooter)])
    scene.run(0.4)
    near, far = scene.standing[2], scene.standing[3]
    assert near.alert
    assert near.look[:2] == near.fire_at[:2] == shooter[:2]
    assert far.fire_at is None
    scene.run(2)
    assert scene.standing[2].fire_at is None


def test_a_grenades_damage_draws_no_fire():
    scene = Scene(Team.T, [bot(1, 600, 200), bot(2, 650, 250)])
    scene.run(1)
    scene.tick(Event(EventKind.HURT, scene.time, 0, 1, 30, (300.0, 230.0, 60.0)))
    assert scene.standing[2].fire_at is None


def test_five_together_do_not_all_watch_one_way():
    scene = Scene(Team.CT, [bot(slot, 2700, 900 + 40 * slot) for slot in range(1, 6)])
    scene.run(20)
    looks = [bearing(body.pos, scene.standing[slot].look) for slot, body in scene.bots.items()]
    assert max(abs(remainder(a - b, 360)) for a, b in combinations(looks, 2)) > 45


def travelling(teamwork=True):
    bots = [bot(slot, 128, 900 + 60 * slot, state=State.TRAVELLING, health=90 + slot) for slot in (1, 2, 3)]
    scene = Scene(Team.T, bots, tactics={"plays": ["group"]}, social=FIXED, teamwork=teamwork)
    scene.run(1)
    return scene


def test_a_group_closes_up_behind_its_stormer_only_once_the_enemy_may_be_near():
    scene = travelling()
    assert not any(order.group for order in scene.standing.values())
    scene.run(10)
    assert [(order.group, order.leader) for _, order in sorted(scene.standing.items())] == [
        (0b110, 3),
        (0b101, 3),
        (0b011, 0),
    ]


def test_nobody_waits_for_a_mate_who_is_stuck_and_a_loner_waits_for_nobody():
    scene, loners = travelling(), travelling(teamwork=False)
    scene.bots[1].stalled = 1.1
    for each in (scene, loners):
        each.run(10)
    assert scene.standing[2].group == 0b100
    assert not any(order.group for order in loners.standing.values())


@pytest.mark.parametrize("heard", [True, False])
def test_a_retake_runs_for_the_site_where_the_plant_was_heard_or_else_the_unguarded_one(heard):
    scene = Scene(Team.CT, [bot(1, 2700, 500), bot(2, 2700, 550)], tactics={"plays": ["retake"]})
    scene.enemies = [11, 12]
    scene.run(1, seen={11: (2000.0, 300.0, 0.0)})
    scene.run(2)
    scene.game.bomb_planted, scene.game.bomb_time_left = True, 35.0
    scene.tick(sounds=[Sound(SoundKind.PLANTING, (2400.0, 330.0, 0.0), 125.0, 3)] if heard else [])
    scene.run(0.5)
    assert dist(scene.goal(1), SITE_B if heard else SITE_A) < 300
    assert heard or scene.standing[1].pace == Pace.RUN
