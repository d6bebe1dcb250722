"""The rearguard, and the last bots' choice between playing on and hiding."""

from math import dist

import pytest
from msgspec.structs import replace

from cobot.mind.events import Negotiation, PlayCalled
from cobot.wire.messages import Item, PlayerKind, Role, State, Team, Thing, ThingKind
from mind.scene import SITE_A, SITE_B, Scene, bot, carrying

SAFE_PLAYS = [(Team.T, "rearguard"), (Team.CT, "far post")]


def team(side, *plays, size=5, **settings):
    bots = [bot(slot, 128 if side == Team.T else 2944, 880 + 48 * slot) for slot in range(1, size + 1)]
    if side == Team.T:
        bots[-1].state, bots[-1].weapons = State.HAS_BOMB, carrying(Item.AK47, Item.C4)
    return Scene(side, bots, **{"tactics": {"plays": plays}, "social": {"roles": "fixed"}} | settings)


def rearguard(scene):
    call = scene.noted(PlayCalled)[0]
    return call.slots[call.roles.index(Role.FLANK)]


def last_calls(scene):
    return [call.play for call in scene.noted(PlayCalled) if call.moment == "outnumbered"]


@pytest.mark.parametrize(("side", "play"), SAFE_PLAYS)
def test_a_rearguard_stays_out_of_the_fight_until_one_enemy_is_left(side, play):
    scene = team(side, play, "swing")
    scene.walk(15)
    slot = rearguard(scene)
    post, mate = scene.bots[slot].pos, next(other for other in scene.bots if other != slot)
    x, y, z = scene.bots[mate].pos
    scene.walk(3, seen=dict.fromkeys((11, 12, 13), (x + 100, y, z)), by=[mate])
    assert (scene.intention(slot), scene.bots[slot].pos) == ("keep back", post)
    assert all(slot not in call.slots for call in scene.noted(PlayCalled)[1:])
    scene.enemies = [11]
    scene.walk(1)
    assert scene.intention(slot) != "keep back"


@pytest.mark.parametrize(("side", "play"), SAFE_PLAYS)
@pytest.mark.parametrize(("seconds_left", "stays"), [(100.0, True), (200.0, False)])
def test_a_rearguard_who_is_left_alone_stays_hidden_unless_the_round_is_long(side, play, seconds_left, stays):
    scene = team(side, play, "swing")
    scene.walk(10)
    slot = rearguard(scene)
    scene.bots, scene.game.time_left = {slot: scene.bots[slot]}, seconds_left
    scene.run(1)
    assert (scene.intention(slot) == "keep back") == stays


def test_a_rearguard_who_comes_by_the_bomb_takes_it_to_a_site():
    scene = team(Team.T, "rearguard", "swing")
    scene.walk(5)
    slot = rearguard(scene)
    scene.bots[5].state, scene.bots[slot].state = 0, State.HAS_BOMB
    scene.walk(50)
    assert min(dist(scene.bots[slot].pos, site) for site in (SITE_A, SITE_B)) < 300


@pytest.mark.parametrize(
    ("size", "enemies", "seconds_left", "human", "asked"),
    [
        (1, 2, 100, False, True),
        (2, 4, 100, False, True),
        (2, 3, 100, False, False),
        (3, 5, 100, False, False),
        (1, 5, 200, False, False),
        (1, 5, 100, True, False),
        (1, 5, 50, True, True),
    ],
)
def test_giving_up_is_a_choice_only_against_double_the_number_and_never_keeps_a_human_waiting_long(
    size, enemies, seconds_left, human, asked
):
    scene = team(Team.CT, "hide", size=size)
    scene.enemies, scene.game.time_left = scene.enemies[:enemies], seconds_left
    if human:
        scene.players[-1] = replace(scene.players[-1], kind=PlayerKind.HUMAN)
    scene.run(2)
    assert last_calls(scene) == ["hide"] * asked
    assert (scene.intention(1) == "save") == asked


@pytest.mark.parametrize(("personality", "choice"), [("honest", "clutch"), ("probing", "hide")])
def test_a_trickster_left_alone_takes_the_save_where_an_honest_bot_plays_on(personality, choice):
    scene = team(Team.CT, size=1, social={"cast": [personality], "explore": 0})
    scene.enemies, scene.game.time_left, scene.bots[1].money = scene.enemies[:2], 100.0, 9000
    scene.run(1)
    assert last_calls(scene) == [choice]


def test_a_loner_never_gives_up_for_being_a_trickster():
    scene = team(Team.CT, size=1, teamwork=False, social={"cast": ["crude"]})
    scene.enemies, scene.game.time_left, scene.bots[1].money = scene.enemies[:2], 100.0, 9000
    scene.run(1)
    scene.game.bomb_planted, scene.game.bomb_time_left = True, 30.0
    scene.things = [Thing(ThingKind.PLANTED_BOMB, 1, SITE_A)]
    scene.run(1)
    assert not {"hide", "save"} & {call.play for call in scene.noted(PlayCalled)}


def test_the_last_of_a_retake_chooses_again_once():
    scene = team(Team.CT, "retake", size=2)
    scene.enemies = scene.enemies[:2]
    scene.game.bomb_planted, scene.game.bomb_time_left = True, 30.0
    scene.things = [Thing(ThingKind.PLANTED_BOMB, 1, SITE_A)]
    scene.run(1)
    del scene.bots[2]
    scene.run(3)
    assert [len(call.slots) for call in scene.noted(PlayCalled) if call.moment == "retake"] == [2, 1]


@pytest.mark.parametrize("side", [Team.T, Team.CT])
def test_a_menu_has_at_most_32_options_and_each_bot_could_keep_back(side):
    scene = team(side, social={"explore": 0})
    scene.bots[5].state = 0
    scene.run(0.5)
    (talk,) = scene.noted(Negotiation)
    safe = [option for option in talk.options if option.play == dict(SAFE_PLAYS)[side]]
    assert 25 < len(talk.options) <= 32
    assert sorted(option.roles.index(Role.FLANK) for option in safe) == [0, 1, 2, 3, 4]
