"""Going into a held place: gathering, grenades, and who goes first."""

from math import dist

import pytest

from cobot import Command, Role
from cobot.mind.events import EntryBegan, PlayCalled
from cobot.wire.messages import Item, Pace, Sound, SoundKind, State, Team, Thing, ThingKind
from cobot.world.navigation.navigator import Navigator
from mind.scene import Scene, bot, carrying

ARMED = carrying(Item.AK47, Item.FLASHBANG)
PAIR = (1, 2)


def walk(scene, seconds):
    scene.walk(seconds, PAIR, seen={11: scene.guard}, by=[3])


def approach(seed=0, weapons=ARMED, play="flash", healthiest=1, command=None, **tactics):
    """Two bots make for a corner, behind which a mate far off sees a guard. Ends at the first throw."""
    bots = [
        bot(slot, 128, 950 + 50 * slot, weapons=weapons, health=100 if slot == healthiest else 90)
        for slot in PAIR
    ]
    tactics |= {"plays": ["group", play]}
    scene = Scene(
        Team.T,
        [*bots, bot(3, 128, 1024)],
        seed=seed,
        tactics=tactics,
        social={"roles": "fixed"},
        command=command,
    )
    scene.enemies = [11]
    scene.run(1)
    scene.guard = (1000.0, 1800.0 if scene.routes[1][0][1] > 1000 else 200.0, 0.0)
    scene.bots[3].pos = (3000.0, 1024.0, 0.0)
    while not (throws(scene) or scene.noted(EntryBegan)) and scene.time < 10:
        walk(scene, 0.1)
    return scene


def throws(scene):
    return [order for order in scene.orders if order.toss and order.slot in PAIR]


def in_his_view(scene):
    navigator = Navigator(scene.atlas)
    in_view = scene.atlas.sees[navigator.spot_at(scene.guard)]
    return [slot for slot in PAIR if in_view[navigator.spot_at(scene.bots[slot].pos)]]


def throw_them(scene, seconds=2):
    """Plays the body's part, up to the moment when the grenades leave the hands."""
    asked = [(scene.bots[order.slot], order.toss.grenade) for order in throws(scene)]
    for thrower, _ in asked:
        thrower.state |= State.THROWING
    walk(scene, seconds)
    for thrower, grenade in asked:
        thrower.state, thrower.weapon = 0, grenade


@pytest.mark.parametrize("seed", [0, 2])  # which send the pair up a side lane
def test_the_group_stops_out_of_sight_and_flashes_the_guard(seed):
    scene = approach(seed)
    assert {order.toss.grenade for order in throws(scene)} == {Item.FLASHBANG}
    assert dist(throws(scene)[0].toss.point[:2], scene.guard[:2]) < 100
    throw_them(scene)
    assert not in_his_view(scene)


@pytest.mark.parametrize("healthiest", PAIR)
def test_the_stormer_is_first_in_once_the_flashbang_is_due_and_his_mate_is_right_behind(healthiest):
    scene, showed = approach(healthiest=healthiest), {}
    throw_them(scene)
    thrown = scene.time
    while len(showed) < 2 and scene.time < thrown + 5:
        walk(scene, 0.1)
        showed = dict.fromkeys(in_his_view(scene), scene.time - thrown) | showed
    second = 3 - healthiest
    assert (scene.standing[healthiest].role, scene.standing[second].role) == (Role.STORM, Role.TRADE)
    assert 1.0 < showed[healthiest] <= showed[second] < showed[healthiest] + 1.0


def test_when_no_throw_will_do_each_tries_once_and_they_go_without():
    scene = approach()
    walk(scene, 3.5)
    assert sorted(order.slot for order in throws(scene)) == [1, 2]
    assert in_his_view(scene)


@pytest.mark.parametrize(("play", "grenade"), [("smoke", Item.SMOKEGRENADE), ("nade", Item.HEGRENADE)])
def test_another_play_throws_its_own_grenades(play, grenade):
    scene = approach(weapons=carrying(Item.AK47, grenade), play=play)
    assert {order.toss.grenade for order in throws(scene)} == {grenade}


def test_a_group_that_waits_for_a_pick_stays_out_of_sight_and_then_calls_again():
    scene = approach(play="wait", weapons=carrying(Item.AK47))
    called = [(note.time, note.event.play) for note in scene.notes if isinstance(note.event, PlayCalled)]
    walk(scene, 5)
    assert [play for _, play in called[:2]] == ["group", "wait"]
    first_in = next(note.time for note in scene.notes if isinstance(note.event, EntryBegan))
    assert first_in > called[1][0] + 6


@pytest.mark.parametrize(
    ("command", "entering"),
    [(Command(), True), (Command(role=Role.SUPPRESS), True), (Command(pace=Pace.RUN), False)],
)
def test_only_a_bot_that_is_told_where_or_how_to_go_is_left_out(command, entering):
    assert bool(throws(approach(command=command))) == entering


@pytest.mark.parametrize("lack", [{"weapons": carrying(Item.AK47)}, {"grenades": False}])
def test_without_flashbangs_they_go_in_together_all_the_same(lack):
    scene = approach(play="swing", **lack)
    walk(scene, 2.5)
    assert not throws(scene)
    assert in_his_view(scene) == list(PAIR)


@pytest.mark.parametrize(("seconds_left", "play"), [(34.0, "flash"), (20.0, "swing")])
def test_a_retake_halts_for_its_grenades_only_with_time_in_hand(seconds_left, play):
    bots = [bot(slot, 1400, 950 + 50 * slot, weapons=ARMED, state=State.KIT) for slot in PAIR]
    scene = Scene(Team.CT, bots, tactics={"plays": ["retake", "flash"]}, social={"roles": "fixed"})
    scene.enemies, scene.things = [11, 12], [Thing(ThingKind.PLANTED_BOMB, 1, (2300.0, 1800.0, 0.0))]
    scene.game.bomb_planted, scene.game.bomb_time_left = True, seconds_left
    scene.walk(12, sounds=[Sound(SoundKind.HANDLING, (2300.0, 1700.0, 0.0), 50.0, 3)] * 2)
    assert [called.play for called in scene.noted(PlayCalled)][1:3] == ["retake", play]
