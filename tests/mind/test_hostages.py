"""Hostages: fetching them, leading them out, and cutting off their way."""

from math import dist

from cobot.wire.messages import Pace, Sound, SoundKind, Team, Thing, ThingKind, UseKind
from mind.scene import Scene, bot
from tiny_maps import hostage_map

ROOM, RESCUE_ZONE = (190.0, 1900.0, 0.0), (2944.0, 1024.0, 0.0)
VOICE = [Sound(SoundKind.HOSTAGE, ROOM, 25.0, 1)]


def test_a_rescuer_uses_a_hostage_and_leads_him_to_the_zone_once_he_answers():
    scene = Scene(Team.CT, [bot(1, 260, 1850)], hostage_map)
    scene.enemies, scene.things = [], [Thing(ThingKind.HOSTAGE, 1, ROOM)]
    scene.run(1)
    assert scene.standing[1].use.kind == UseKind.PRESS
    scene.tick(sounds=VOICE)
    scene.run(0.5)
    assert scene.standing[1].use is None
    assert dist(scene.goal(1), RESCUE_ZONE) < 300


def test_guards_of_the_rescue_zone_stay_there_whatever_they_hear():
    scene = Scene(Team.T, [bot(1, 2500, 1000), bot(2, 2500, 1050)], hostage_map)
    scene.run(1)
    scene.tick(sounds=VOICE)
    for where in (None, (2300.0, 1800.0, 0.0), ROOM):
        scene.run(1, sounds=[Sound(SoundKind.SHOT, where, 50.0, 1)] if where else [])
        assert all(dist(scene.goal(slot), RESCUE_ZONE) < 800 for slot in scene.bots)


def test_with_enemies_about_a_rescuer_who_has_no_hostage_goes_along_with_the_leader():
    scene = Scene(Team.CT, [bot(1, 260, 1850), bot(2, 1300, 1850)], hostage_map)
    scene.things = [Thing(ThingKind.HOSTAGE, 1, ROOM)]
    scene.run(1)
    scene.tick(sounds=VOICE)
    scene.run(0.5)
    assert [scene.intention(slot) for slot in (1, 2)] == ["lead hostage", "escort"]
    assert scene.standing[2].pace == Pace.WAIT
