"""What community maps have that stock maps lack: odd starts, sides kept apart, digging and vehicles."""

import pytest

from cobot.wire.messages import Move, Team
from cobot.world.atlas import BREAKS, Mission
from cobot.world.bake.atlas_builder import bake
from cobot.world.importers.learned import Learned
from cobot.world.navigation.navigator import Navigator
from tiny_maps import TinyMap

WEST, EAST = (64, 128, 0), (448, 128, 0)


def hall():
    return TinyMap(512, 256, 1024).spawns(WEST, EAST)


def way_across(level, extras=(), start=WEST, end=EAST):
    navigator = Navigator(bake(level.to_bytes(), extras))
    return navigator.atlas, navigator.route(start, navigator.node_at(end), 0.0)


def test_players_who_fall_from_their_spawns_through_teleports_start_where_those_lead():
    level = TinyMap(1024, 256).wall(512).wall(768).spawns((640, 128, 300), (896, 128, 300))
    for name, x, feet in (("t", 640, WEST), ("ct", 896, EAST)):
        level.brush("trigger_teleport", (x - 64, 64, 160), (x + 64, 192, 200), target=name)
        level.point("info_teleport_destination", feet, targetname=name)
    atlas, route = way_across(level)
    assert route and not atlas.unreachable
    assert (
        atlas.spot_pos[atlas.spawns[Team.T], 0].max()
        < 200
        < atlas.spot_pos[atlas.spawns[Team.CT], 0].max()
        < 512
    )


def test_a_deadly_fall_that_a_teleport_ends_is_a_way():
    level = TinyMap(512, 256, 1024).wall(320).box((0, 0, 0), (160, 256, 800)).spawns((64, 128, 800), EAST)
    assert bake(level.to_bytes()).unreachable == ["enemy"]
    level.brush("trigger_teleport", (160, 0, 300), (320, 256, 340), target="exit")
    level.point("info_teleport_destination", EAST, targetname="exit")
    _, route = way_across(level, start=(64, 128, 800))
    assert Move.TELEPORT in {waypoint.move for waypoint in route.waypoints}


@pytest.mark.parametrize("kind", ["func_wall", "button_target", "func_rot_button", "func_platrot"])
def test_sides_that_a_solid_entity_keeps_apart_are_reported(kind):
    atlas, route = way_across(hall().brush(kind, (250, 0, 0), (266, 256, 512)))
    assert (atlas.unreachable, route) == (["enemy"], None)


def test_a_bomb_site_that_only_its_defenders_can_reach_is_not_played_for():
    atlas = bake(hall().wall(250).brush("func_bomb_target", (416, 64, 0), (512, 192, 64)).to_bytes())
    assert (atlas.unreachable, atlas.mission) == (["A", "enemy"], Mission.FIGHT)


def test_a_teleport_whose_master_is_off_is_not_counted_on():
    level = hall().wall(250, (192, 256)).point("info_teleport_destination", EAST, targetname="exit")
    level.brush("trigger_teleport", (96, 112, 0), (104, 144, 96), target="exit", master="power")
    level.point("multisource", WEST, targetname="power").point("trigger_relay", WEST, target="power")
    _, route = way_across(level)
    assert {waypoint.move for waypoint in route.waypoints} == {Move.WALK}


def test_a_gate_that_the_map_opens_is_waited_at_only_if_there_is_no_other_way():
    def gates_on_the_way(level):
        level.brush("func_door", (250, 0, 0), (266, 192, 512), targetname="gate").point(
            "multi_manager", WEST, gate=9
        )
        return [waypoint.pos[0] for waypoint in way_across(level)[1].waypoints if waypoint.gate]

    assert min(gates_on_the_way(hall().wall(250, (0, 192)))) > 234
    assert not gates_on_the_way(hall())


def test_a_vehicle_stands_on_its_track_and_faces_along_it():
    level = hall().brush("func_vehicle", (-128, -16, -100), (128, 16, 100), target="here", height=100)
    level.point("path_track", (256, 128, 0), targetname="here", target="next")
    level.point("path_track", (256, 200, 0), targetname="next")
    assert bake(level.to_bytes()).unreachable == ["enemy"]


def test_a_wide_ladder_is_reached_from_a_ledge_at_its_side():
    level = TinyMap(512, 512, 1024).spawns((288, 32, 400), (448, 256, 700)).box((0, 0, 0), (320, 96, 400))
    level.box((320, 0, 0), (512, 512, 700)).brush("func_ladder", (318, 96, 380), (320, 416, 700))
    _, route = way_across(level, start=(288, 32, 400), end=(448, 256, 700))
    assert Move.LADDER in {waypoint.move for waypoint in route.waypoints}


def test_a_wall_on_a_floor_of_breakable_blocks_is_dug_under():
    level = TinyMap(336, 144).spawns((72, 72, 96), (264, 72, 96)).box((144, 0, 48), (192, 144, 512))
    for x, y, z in ((x, y, z) for x in range(0, 336, 48) for y in (0, 48, 96) for z in (0, 48)):
        if (x, z) != (144, 48):
            level.brush("func_breakable", (x, y, z), (x + 48, y + 48, z + 48), health=100)
    atlas, route = way_across(level, start=(72, 72, 96), end=(264, 72, 96))
    assert not atlas.unreachable
    digs = route.links[atlas.link_flags[route.links] & BREAKS > 0]
    assert set(atlas.link_move[digs]) == {Move.DROP, Move.CROUCH, Move.JUMP}


def learned_file(folder, **learned):
    (folder / "map.learned").write_bytes(Learned(**learned).to_bytes())
    return [folder / "map.learned"]


@pytest.mark.parametrize("in_the_way", ["an entity", "the world"])
def test_a_way_that_a_player_took_is_added_unless_it_leads_through_the_world(tmp_path, in_the_way):
    level = (
        hall().wall(250)
        if in_the_way == "the world"
        else hall().brush("func_wall", (250, 0, 0), (266, 256, 512))
    )
    _, route = way_across(level, learned_file(tmp_path, walks=[((220, 128, 0), (300, 128, 0))]))
    assert bool(route) == (in_the_way == "an entity")


def test_a_sealed_room_that_an_admin_flew_into_gets_nodes_but_does_not_change_the_mission(tmp_path):
    level = (
        TinyMap(512, 256).wall(250).spawns(WEST, WEST).brush("func_bomb_target", (416, 64, 0), (512, 192, 64))
    )
    atlas = bake(level.to_bytes(), learned_file(tmp_path, stands=[EAST, (9000, 0, 0)]))
    assert atlas.node_pos[:, 0].max() > 416 and atlas.mission == Mission.FIGHT
