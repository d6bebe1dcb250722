"""Team-mates keep out of each other's way where there is room for only one."""

from math import dist

from cobot import Command
from cobot.wire.messages import State, Team
from cobot.world.bake.atlas_builder import bake
from cobot.world.navigation.navigator import Navigator
from mind.scene import Scene, bot
from tiny_maps import TinyMap

AISLE = (500, 900)


def aisle_map():
    """Two rooms, with the bomb site in the single-file aisle between them."""
    level = TinyMap(1400, 512).spawns((64, 256, 0), (1300, 256, 0))
    level.box((AISLE[0], 0, 0), (AISLE[1], 232, 512)).box((AISLE[0], 280, 0), (AISLE[1], 512, 512))
    return level.brush("func_bomb_target", (650, 232, 0), (750, 280, 64)).to_bytes()


def in_aisle(pos):
    return AISLE[0] < pos[0] < AISLE[1]


def test_guards_take_separate_posts_outside_the_aisle():
    scene = Scene(Team.CT, [bot(slot, 1300, 80 * slot) for slot in range(1, 6)], aisle_map)
    scene.run(1)
    posts = {scene.goal(slot) for slot in scene.bots}
    assert len(posts) == 5
    assert not any(map(in_aisle, posts))


def test_of_two_jammed_in_the_aisle_one_backs_out_until_the_other_is_by():
    scene = Scene(Team.T, [bot(1, 600, 256), bot(2, 633, 256)], aisle_map)
    for body in scene.bots.values():
        body.state, body.stalled = State.TRAVELLING, 1.2
    scene.run(1.2)
    assert (scene.intention(1) == "make way", scene.intention(2) == "make way") == (False, True)
    assert scene.goal(2)[0] > AISLE[1]
    scene.arrive(2)
    for body in scene.bots.values():
        body.stalled = 0.0
    scene.run(1.2)
    assert scene.intention(2) != "make way"


def test_a_guard_who_is_held_up_near_the_site_stays_where_he_is():
    scene = Scene(Team.CT, [bot(1, 1350, 40, state=State.TRAVELLING)], aisle_map)
    scene.run(1)
    assert dist(scene.goal(1), scene.bots[1].pos) > 150
    scene.bots[1].stalled = 2.0
    scene.run(1)
    assert dist(scene.goal(1), scene.bots[1].pos) < 150


def test_a_route_takes_the_gap_that_no_hostage_stands_in():
    def gap_taken(hostage_y):
        level = TinyMap(1024, 256).spawns((64, 128, 0), (960, 128, 0)).box((400, 48, 0), (600, 208, 512))
        navigator = Navigator(bake(level.point("hostage_entity", (500, hostage_y, 1)).to_bytes()))
        route = navigator.route((64, 128, 0), navigator.node_at((960, 128, 0)), 0.0)
        passed = navigator.atlas.node_pos[route.nodes]
        return passed[abs(passed[:, 0] - 500).argmin(), 1]

    assert gap_taken(24) > 208
    assert gap_taken(232) < 48


def long_way_round():
    """A wall from the south side nearly to the north, with a gap at its foot."""
    level = TinyMap(768, 2560).spawns((64, 128, 0), (704, 128, 0)).box((376, 160, 0), (392, 2400, 512))
    return (
        level.box((376, 0, 0), (392, 112, 512))
        .brush("func_bomb_target", (0, 0, 0), (160, 256, 64))
        .to_bytes()
    )


def test_once_one_bot_fails_at_a_way_its_mates_turn_back_however_far_round_it_is():
    scene = Scene(
        Team.CT, [bot(1, 448, 128), bot(2, 704, 200)], long_way_round, command=Command((64, 128, 0))
    )

    def goes_round(slot):
        return max(y for _, y, _ in scene.routes[slot]) > 2300

    scene.run(1)
    assert not goes_round(1) and not goes_round(2)
    first = scene.bots[1]
    first.pos, first.state = (410, 136, 0), State.TRAVELLING
    for _ in range(27):
        first.stalled += 0.1
        first.waypoint = next(n for n, pos in enumerate(scene.routes[1]) if pos[0] < 390)
        scene.run(0.1)
    assert goes_round(1) and goes_round(2)
