"""The map of where unseen enemies can be."""

from math import dist

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cobot.wire.messages import Event, EventKind, Item, Sound, SoundKind, Team
from mind.scene import SITE_A, Scene, bot

THEIR_SPAWN, LANE = (2944.0, 1024.0, 0.0), (900.0, 200.0, 0.0)


def scene_with(*bots, enemies=(11,)):
    scene = Scene(Team.T, list(bots))
    scene.enemies = list(enemies)
    scene.tick()
    return scene, scene.brain.minds[0].context.threat


def test_an_enemy_starts_at_his_spawn_and_can_be_no_farther_than_he_has_run():
    scene, threat = scene_with(bot(1, 128, 1000, yaw=180.0))
    assert threat.near(THEIR_SPAWN, 400) == pytest.approx(1, abs=0.01)
    scene.run(3)
    assert threat.near(THEIR_SPAWN, 400) < 0.9
    assert threat.near(THEIR_SPAWN, 1500) == pytest.approx(1, abs=0.01)


def test_he_is_unlikely_to_be_where_a_bot_is_looking():
    def in_the_lane(yaw):
        scene, threat = scene_with(bot(1, 300, 200, yaw=yaw))
        scene.run(25)
        return threat.near(LANE, 200)

    assert in_the_lane(0.0) < in_the_lane(180.0) / 10


@pytest.mark.parametrize(
    "sign", [{"seen": {11: SITE_A}}, {"sounds": [Sound(SoundKind.SHOT, SITE_A, 100.0, 1)]}]
)
def test_a_sighting_or_a_sound_places_him(sign):
    scene, threat = scene_with(bot(1, 128, 1000))
    scene.run(10)
    scene.tick(**sign)
    assert threat.near(SITE_A, 400) == pytest.approx(1, abs=0.01)
    assert dist(scene.atlas.spot_pos[threat.recent()[0]], SITE_A) < 250


@pytest.mark.parametrize(
    ("weapon", "placed"), [(Item.M4A1, 1), (Item.KNIFE, 1), (Item.HEGRENADE, 0), (Item.NONE, 0)]
)
def test_only_a_kill_that_needs_a_line_of_sight_places_the_killer(weapon, placed):
    scene, threat = scene_with(bot(1, 128, 1000, yaw=180.0), bot(2, *LANE[:2], yaw=180.0))
    scene.run(10)
    del scene.bots[2]
    scene.tick(Event(EventKind.KILL, scene.time, 11, 2, weapon))
    assert len(threat.recent()) == placed


@settings(max_examples=15)
@given(
    st.lists(st.tuples(st.floats(0, 3072), st.floats(0, 2048), st.booleans()), max_size=8), st.integers(1, 5)
)
def test_the_map_always_adds_up_to_the_living_enemies(signs, living):
    scene, threat = scene_with(bot(1, 128, 1000), enemies=range(11, 11 + living))
    for x, y, seen in signs:
        place = (x, y, 0.0)
        scene.run(
            0.3, **{"seen": {11: place}} if seen else {"sounds": [Sound(SoundKind.STEP, place, 75.0, 1)]}
        )
        assert threat.mass.sum() == pytest.approx(living, abs=0.01)
