from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import settings as tuned
from hypothesis import strategies as st

from cobot.world.bake.ground.player_moves import is_clear
from cobot.world.bsp.reader import read_bsp
from cobot.world.bsp.tracing import STANDING, WALL, make_collision_map
from cobot.world.navigation.navigator import AVOID_SECONDS, Navigator
from tiny_maps import TinyMap, baked, bomb_map

WEST, EAST = (128, 1024, 0), (2330, 1024, 0)


def two_floors():
    """A wall splits the ground floor, and a ladder leads to a deck over it."""
    level = TinyMap(512, 256).spawns((64, 128, 0), (448, 128, 0)).box((248, 0, 0), (264, 256, 128))
    return (
        level.box((128, 0, 128), (384, 256, 136)).brush("func_ladder", (124, 0, 0), (128, 40, 136)).to_bytes()
    )


def test_a_position_gets_the_node_on_its_own_floor_and_side_of_a_wall():
    atlas = baked(two_floors)
    navigator = Navigator(atlas)

    def under(*pos):
        return atlas.node_pos[navigator.node_at(pos)]

    assert under(231, 140, 0)[0] < 248 < under(281, 140, 0)[0]
    assert [under(200, 140, z)[2] for z in (0, 55, 136, 190)] == [0, 0, 136, 136]
    assert under(-60000, 128, 0)[0] < 64


@tuned(max_examples=60)
@given(st.data())
def test_no_leg_of_a_route_touches_a_wall(data):
    atlas = baked(bomb_map)
    on_floor = st.sampled_from(np.flatnonzero(atlas.node_pos[:, 2] == 0).tolist())
    start, goal = tuple(atlas.node_pos[data.draw(on_floor)].tolist()), data.draw(on_floor)
    route = Navigator(atlas).route(start, goal, 0.0)
    points = [start, *(waypoint.pos for waypoint in route.waypoints)]
    assert points[-1] == tuple(atlas.node_pos[goal])
    space = make_collision_map(read_bsp(bomb_map()), [])
    for (ax, ay, _), (bx, by, _) in pairwise(points):
        assert is_clear(space, WALL, STANDING, (ax, ay, 1.0), (bx, by, 1.0))


def test_open_ground_is_crossed_in_a_straight_line():
    navigator = Navigator(baked(bomb_map))
    assert len(navigator.route((100, 100, 0), navigator.node_at((608, 288, 0)), 0.0).waypoints) == 1


def test_distances_agree_with_routes():
    atlas = baked(bomb_map)
    navigator = Navigator(atlas)
    west, east = navigator.spot_at(WEST), navigator.spot_at(EAST)
    length = navigator.route(WEST, atlas.spot_node[east], 0.0).length
    assert navigator.distances_from(west)[east] == navigator.distances_to(east)[west]
    assert 0.9 < navigator.distances_to(east)[west] / length < 1.15


def by_the_middle_lane(route, atlas):
    pos = atlas.node_pos[route.nodes]
    return bool(((abs(pos[:, 0] - 768) < 64) & (abs(pos[:, 1] - 1024) < 200)).any())


def test_danger_is_gone_round():
    atlas = baked(bomb_map)
    navigator = Navigator(atlas)
    danger = 9.0 * (np.linalg.norm(atlas.spot_pos - (768, 1024, 0), axis=1) < 300)
    goal = navigator.node_at(EAST)
    assert by_the_middle_lane(navigator.route(WEST, goal, 0.0), atlas)
    assert not by_the_middle_lane(navigator.route(WEST, goal, 0.0, danger=danger), atlas)


def test_a_lane_that_a_plugin_walls_off_is_avoided_and_later_retried():
    atlas = baked(bomb_map)
    navigator, other_team = Navigator(atlas), Navigator(atlas)
    goal, at, now = navigator.node_at(EAST), WEST, 0.0
    while by_the_middle_lane(route := navigator.route(at, goal, now), atlas):
        pos = atlas.node_pos[route.nodes]
        at = tuple(pos[np.argmax(pos[:, 0] > 640)].tolist())
        navigator.report_blocked(
            route, next(i for i, w in enumerate(route.waypoints) if w.pos[0] > at[0]), at, now
        )
        now += 2
        assert now <= 12
    assert not by_the_middle_lane(navigator.route(WEST, goal, now), atlas)
    assert by_the_middle_lane(other_team.route(WEST, goal, now), atlas)
    assert by_the_middle_lane(navigator.route(WEST, goal, now + 200), atlas)


def one_door():
    return TinyMap(512, 256).spawns((64, 128, 0), (448, 128, 0)).wall(250, (96, 160)).to_bytes()


def test_the_only_way_is_still_tried_and_avoided_for_longer_each_time():
    navigator = Navigator(baked(one_door))
    door, goal = (224, 128, 0), navigator.node_at((448, 128, 0))
    for now, blocked_later in ((0.0, False), (20.0, True)):
        navigator.report_blocked(navigator.route(door, goal, now), 1, door, now)
        assert navigator.route(door, goal, now + 1).blocked
        assert navigator.route(door, goal, now + AVOID_SECONDS + 1).blocked == blocked_later
