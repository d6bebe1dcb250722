"""How often a bot sends commands, and how it treats the mates around it."""

from math import dist

import pytest

from bridge.test_fair_play import BOT, face_off, moves
from cobot.wire.messages import Order, Pace, Path, Team, Tick, Waypoint

JUMP, DUCK, FORWARD = 2, 4, 8  # the engine's button bits


def bodies(brain):
    return brain.all(Tick)[-1].views[0].bodies


def test_a_living_bot_sends_thirty_commands_a_second_and_a_dead_one_until_its_body_lands(start, brain):
    engine = face_off(start)
    assert len(moves(engine.run(3))) >= 90
    engine.do(f"slay {BOT}", f"push {BOT} -200")
    assert len(moves(engine.run(3))) >= 90
    engine.do(f"push {BOT} 0")
    assert len(moves(engine.run(3))) < 10


@pytest.mark.parametrize(("buttons", "steps_aside"), [(FORWARD, True), (0, False)])
def test_a_bot_steps_aside_for_a_human_who_walks_into_it(start, brain, buttons, steps_aside):
    engine = face_off(start)
    engine.human(Team.CT)
    engine.do("place 3 -40 0 0", f"press 3 {buttons}")
    engine.run(1)
    assert (abs(bodies(brain)[0].pos[1]) > 32) == steps_aside


def test_two_bots_on_one_route_do_not_run_in_a_tight_file(start, brain):
    engine = start(lockstep=1)
    engine.do("cobot_add_ct", "cobot_add_ct")
    engine.run(2)
    engine.do("place 1 0 0 0", "place 2 -50 0 0")
    route = Path(1, [Waypoint((0.0, 0.0, 0.0)), Waypoint((9000.0, 0.0, 0.0))])
    brain.order(Order(1, 1, path=route), Order(2, 2, path=route))
    engine.run(4)
    leader, follower = (body.pos for body in bodies(brain))
    assert follower[0] > 300
    assert dist(leader, follower) > 80 or abs(leader[1] - follower[1]) > 25


@pytest.mark.parametrize("leader", [1, 2])
def test_a_group_closes_up_with_its_leader_in_front(start, brain, leader):
    engine = start(lockstep=1)
    engine.do("cobot_add_ct", "cobot_add_ct")
    engine.run(2)
    engine.do("place 1 0 0 0", "place 2 -300 100 0")
    route = Path(1, [Waypoint((9000.0, 0.0, 0.0))])
    brain.order(
        *(Order(slot, slot, pace=Pace.WALK, path=route, group=3 - slot, leader=leader) for slot in (1, 2))
    )
    engine.run(10)
    ahead = {body.slot: body.pos[0] for body in bodies(brain)}
    assert min(ahead.values()) > 500
    assert 0 < ahead[leader] - ahead[3 - leader] < 80


def test_a_bot_who_waits_for_its_group_does_not_take_itself_for_stuck(start, brain):
    engine = start(lockstep=1)
    engine.do("cobot_add_ct", "cobot_add_ct")
    engine.run(2)
    engine.do("place 1 0 0 0", "place 2 -550 0 0", "show_moves")
    route = Path(1, [Waypoint((9000.0, 0.0, 0.0))])
    brain.order(*(Order(slot, slot, pace=Pace.WALK, path=route, group=3 - slot) for slot in (1, 2)))
    commands = [line.split() for line in engine.run(5) if line.startswith("move 1 ")]
    assert len(commands) > 100
    assert not any(int(command[-1]) & (JUMP | DUCK) for command in commands)
    assert max(body.stalled for tick in brain.all(Tick) for view in tick.views for body in view.bodies) < 1.2
