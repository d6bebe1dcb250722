"""Each kind of obstacle gives the route that a player would take, or none where he could not."""

import numpy as np
import pytest

from cobot.support.errors import CobotError
from cobot.wire.messages import Move, Team
from cobot.world.atlas import BREAKS, DOOR, Goal, Mission
from cobot.world.bake.atlas_builder import bake
from cobot.world.navigation.navigator import Navigator
from tiny_maps import TinyMap, baked, bomb_map, escape_map, fight_map, hostage_map, vip_map

START = (64, 128, 0)


def hall(goal_height=0, start=START):
    """512 by 256, with both spawns at the west end and a bomb site at the east."""
    site = ((416, 64, goal_height), (512, 192, goal_height + 64))
    return TinyMap(512, 256, 1024).spawns(start, start).brush("func_bomb_target", *site)


def route_through(level, start=START, **options):
    atlas = bake(level.to_bytes())
    if atlas.unreachable:
        return atlas, None
    return atlas, Navigator(atlas).route(start, atlas.objectives[0].nodes[0], 0.0, **options)


def moves_through(level, start=START):
    _, route = route_through(level, start)
    return route and {waypoint.move for waypoint in route.waypoints} - {Move.WALK}


def platform(height):
    return hall(height).box((320, 0, 0), (512, 256, height))


@pytest.mark.parametrize(("height", "moves"), [(18, set()), (20, {Move.JUMP}), (58, {Move.JUMP}), (64, None)])
def test_a_ledge_is_stepped_or_jumped_onto_by_its_height(height, moves):
    assert moves_through(platform(height)) == moves


@pytest.mark.parametrize(("height", "moves"), [(120, set()), (200, None)])
def test_a_ramp_is_walked_unless_it_is_too_steep(height, moves):
    assert moves_through(platform(height).ramp((192, 0, 0), (320, 256, height))) == moves


@pytest.mark.parametrize("south", [97, 108, 119])
def test_a_gap_that_only_just_fits_is_found_wherever_the_grid_lies(south):
    _, route = route_through(hall().wall(250, (south, south + 37)))
    nearest = min(route.waypoints, key=lambda waypoint: abs(waypoint.pos[0] - 258))
    assert south + 16 <= nearest.pos[1] <= south + 21


def test_a_gap_narrower_than_a_player_is_no_way():
    atlas, _ = route_through(hall().wall(250, (100, 131)))
    assert atlas.unreachable == ["A"]
    assert atlas.mission == Mission.FIGHT


def test_a_vent_is_crawled_and_a_window_jumped():
    assert moves_through(hall().wall(250, (105, 145), lintel=40)) == {Move.CROUCH}
    assert Move.JUMP in moves_through(hall().wall(250, (105, 150), sill=40, lintel=90))


@pytest.mark.parametrize(
    ("height", "pool", "moves"), [(150, 0, {Move.DROP}), (500, 0, None), (500, 100, True)]
)
def test_a_drop_is_taken_only_if_it_is_survived(height, pool, moves):
    start = (64, 128, height)
    level = hall(pool, start).box((0, 0, 0), (128, 256, height))
    if pool:
        level.water((128, 0, 0), (384, 256, pool)).box((384, 0, 0), (512, 256, pool))
        moves = {Move.DROP, Move.SWIM}
    assert moves_through(level, start) == moves


@pytest.mark.parametrize(("width", "moves"), [(96, {Move.JUMP}), (224, None)])
def test_a_chasm_is_leapt_if_it_is_narrow(width, moves):
    start = (64, 128, 400)
    level = hall(400, start).box((0, 0, 0), (128, 256, 400)).box((128 + width, 0, 0), (512, 256, 400))
    assert moves_through(level, start) == moves


def test_a_ladder_is_climbed_facing_it_and_comes_down_again():
    atlas, route = route_through(platform(400).brush("func_ladder", (316, 110, 0), (320, 142, 400)))
    assert {waypoint.facing for waypoint in route.waypoints if waypoint.move == Move.LADDER} == {0}
    navigator = Navigator(atlas)
    back = navigator.route((480, 128, 400), navigator.node_at(START), 0.0)
    assert Move.LADDER in {waypoint.move for waypoint in back.waypoints}


def test_a_lift_is_ridden():
    level = platform(400).brush("func_plat", (224, 80, 392), (320, 176, 400), height=392)
    assert moves_through(level) == {Move.LIFT}


def test_a_teleport_leads_past_a_wall():
    level = hall().wall(250).brush("trigger_teleport", (244, 96, 0), (250, 160, 96), target="exit")
    level.point("info_teleport_destination", (320, 128, 0), targetname="exit")
    assert moves_through(level) == {Move.TELEPORT}


def doorway(classname, **keys):
    return hall().wall(250, (96, 160), lintel=96).brush(classname, (254, 96, 0), (262, 160, 96), **keys)


@pytest.mark.parametrize(
    ("classname", "keys", "flag"),
    [
        ("func_door", {}, DOOR),
        ("func_breakable", {"health": 20}, BREAKS),
        ("func_illusionary", {}, 0),
        ("func_wall", {}, None),
        ("func_door", {"targetname": "nothing opens it"}, None),
        ("func_breakable", {"material": 7}, None),
        ("func_breakable", {"spawnflags": 1}, None),
        ("trigger_hurt", {"dmg": 100}, None),
        ("trigger_push", {"speed": 300, "angles": "0 0 0"}, DOOR),
    ],
)
def test_what_fills_a_doorway(classname, keys, flag):
    atlas, route = route_through(doorway(classname, **keys))
    assert (route and np.bitwise_or.reduce(atlas.link_flags[route.links])) == flag


def test_a_strong_push_is_a_one_way_door():
    atlas, route = route_through(doorway("trigger_push", speed=300, angles="0 0 0"))
    navigator = Navigator(atlas)
    assert navigator.route(route.waypoints[-1].pos, navigator.node_at(START), 0.0) is None


def test_a_button_is_pressed_before_its_door():
    level = doorway("func_door", targetname="gate", wait=4)
    level.brush("func_button", (246, 208, 40), (250, 224, 56), target="gate")
    _, route = route_through(level)
    press = [waypoint.move for waypoint in route.waypoints].index(Move.PRESS)
    assert route.waypoints[press].pos == (248, 216, 48)
    assert all(waypoint.pos[0] < 250 for waypoint in route.waypoints[:press])


def test_a_crate_is_broken_only_when_there_is_no_way_round():
    def crate(level):
        atlas, route = route_through(level.brush("func_breakable", (226, 96, 0), (290, 160, 96), health=50))
        return bool((atlas.link_flags[route.links] & BREAKS).any())

    assert not crate(hall())
    assert crate(hall().wall(250, (96, 160), lintel=96))


def test_a_trapdoor_is_not_taken_for_floor():
    start = (64, 128, 400)
    level = hall(400, start).box((0, 0, 0), (128, 256, 400)).box((384, 0, 0), (512, 256, 400))
    level.box((128, 176, 0), (384, 256, 400)).brush("func_door_rotating", (128, 0, 392), (384, 176, 400))
    _, route = route_through(level, start)
    assert all(waypoint.pos[1] > 176 for waypoint in route.waypoints if 150 < waypoint.pos[0] < 360)


def test_a_jump_that_an_open_door_would_bar_is_a_last_resort():
    def jump_taken(with_door):
        start = (168, 32, 0)
        level = TinyMap(768, 384, 1024).spawns(start, start).box((0, 128, 0), (768, 384, 32))
        level.brush("func_bomb_target", (128, 256, 32), (224, 352, 96))
        level.box((0, 128, 0), (136, 136, 1024)).box((200, 128, 0), (672, 136, 1024))
        if with_door:
            level.brush("func_door_rotating", (-4, -64, 0), (4, 4, 96), origin="200 124 0", distance=90)
        _, route = route_through(level, start)
        return next(waypoint.pos[0] for waypoint in route.waypoints if waypoint.move == Move.JUMP)

    assert jump_taken(with_door=False) < 200
    assert jump_taken(with_door=True) > 672


def test_an_escort_takes_the_long_walk_and_not_the_short_drop():
    start = (64, 64, 100)
    level = TinyMap(768, 512).spawns(start, start).brush("func_bomb_target", (160, 0, 0), (288, 128, 64))
    level.box((0, 0, 0), (128, 512, 100)).box((128, 384, 0), (256, 512, 100))
    for step in range(1, 7):
        level.box((224 + 32 * step, 384, 0), (256 + 32 * step, 512, 100 - 15 * step))
    assert Move.DROP in moves_through(level, start)
    _, route = route_through(level, start, escort=True)
    assert {waypoint.move for waypoint in route.waypoints} == {Move.WALK}
    assert max(waypoint.pos[1] for waypoint in route.waypoints) > 384


@pytest.mark.parametrize(
    ("make_map", "mission", "goals"),
    [
        (bomb_map, Mission.BOMB, [Goal.BOMB_SITE, Goal.BOMB_SITE]),
        (hostage_map, Mission.HOSTAGE, [Goal.HOSTAGE, Goal.RESCUE]),
        (vip_map, Mission.VIP, [Goal.VIP_EXIT]),
        (escape_map, Mission.ESCAPE, [Goal.ESCAPE]),
        (fight_map, Mission.FIGHT, []),
    ],
)
def test_the_mission_comes_from_the_entities(make_map, mission, goals):
    atlas = baked(make_map)
    assert (atlas.mission, [goal.kind for goal in atlas.objectives], atlas.unreachable) == (
        mission,
        goals,
        [],
    )
    assert len(atlas.armoury) == (2 if make_map is fight_map else 0)


def test_with_no_rescue_zone_hostages_are_brought_to_the_ct_spawn():
    level = TinyMap(1024, 256).spawns((960, 128, 0), (64, 128, 0)).point("hostage_entity", (900, 64, 1))
    atlas = bake(level.to_bytes())
    assert atlas.objectives[1].kind == Goal.RESCUE
    assert atlas.node_pos[atlas.objectives[1].nodes, 0].max() < 64 + 256


def test_sites_take_the_letters_that_the_mapper_meant():
    level = TinyMap(1024, 256).spawns(START, START)
    for west, target in ((128, "boom_b"), (864, "boom_a")):
        level.brush("func_bomb_target", (west, 0, 0), (west + 128, 256, 64), target=target)
    atlas = bake(level.to_bytes())
    assert {goal.name: atlas.spot_pos[goal.spot, 0] > 512 for goal in atlas.objectives} == {"A": 1, "B": 0}


def test_what_spots_are_good_for():
    atlas = baked(bomb_map)
    spot = Navigator(atlas).spot_at
    corner, crossing, north_lane = spot((40, 40, 0)), spot((2330, 1024, 0)), spot((760, 1824, 0))
    assert atlas.cover[corner] > atlas.cover[crossing] == 0
    assert atlas.choke[spot((760, 1024, 0))] > atlas.choke[crossing]
    assert atlas.sees[north_lane, spot((2200, 1824, 0))]
    assert not atlas.sees[north_lane, spot((760, 224, 0))]
    assert (atlas.sees == atlas.sees.T).all()
    assert atlas.places[atlas.spot_place[atlas.spawns[Team.T][0]]] == "T spawn"
    site = atlas.objectives[0]
    assert atlas.places[atlas.spot_place[site.spot]] == "A"
    ways_in = atlas.spot_pos[site.approaches]
    assert (ways_in[:, 0] < 2000).any()
    assert (ways_in[:, 1] < 1400).any()


def test_one_map_gives_one_atlas():
    level = platform(40).to_bytes()
    assert bake(level).to_bytes() == bake(level).to_bytes()


def test_a_map_without_spawns_is_refused():
    with pytest.raises(CobotError, match="no spawn point"):
        bake(TinyMap().to_bytes())


def test_stairs_whose_risers_lie_exactly_on_the_grid_are_walked():
    level = platform(128)
    for step in range(1, 8):
        level.box((192 + 16 * step, 0, 0), (320, 256, 16 * step))
    assert moves_through(level) == set()
