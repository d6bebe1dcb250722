"""A team thinks on every third tick while nothing is happening, and at once when something does."""

import pytest

from cobot.mind.custom import Command
from cobot.wire.messages import Event, EventKind, Sound, SoundKind, Team
from mind.scene import Scene, bot

ENEMY = (2000.0, 1024.0, 0.0)


def quiet_guard(extra_ticks=0, **options):
    scene = Scene(Team.CT, [bot(1, 2900, 1000)], **options)
    scene.run(4 + extra_ticks / 10)
    return scene


def thinks_on(scene, *events, **percepts):
    scene.tick(*events, **percepts)
    return scene.brain.minds[1].context.beliefs.now == scene.time


def test_a_quiet_team_thinks_on_one_tick_in_three():
    scene = quiet_guard()
    assert sum(thinks_on(scene) for _ in range(30)) == 10


@pytest.mark.parametrize("extra_ticks", range(3))
def test_a_sighting_a_sound_or_an_event_is_never_missed(extra_ticks):
    assert thinks_on(quiet_guard(extra_ticks), seen={11: ENEMY})
    assert thinks_on(quiet_guard(extra_ticks), sounds=[Sound(SoundKind.STEP, ENEMY, 50.0, 1)])
    assert thinks_on(quiet_guard(extra_ticks), Event(EventKind.KILL, 4.0, actor=12, target=11))


def test_after_a_sighting_it_thinks_on_every_tick():
    scene = quiet_guard()
    scene.tick(seen={11: ENEMY})
    assert all(thinks_on(scene) for _ in range(15))


def test_a_team_brain_is_asked_on_every_tick():
    scene = quiet_guard(command=Command("stay"))
    assert all(thinks_on(scene) for _ in range(6))
