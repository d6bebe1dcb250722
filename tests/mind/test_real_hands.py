"""Buying, weapons, grenades and obstacles on a real server."""

import re
from math import dist

import numpy as np
import pytest

from cobot.mind.events import GunGiven
from cobot.mind.intention import Activity, Intention, Priority
from cobot.wire.messages import EventKind, Item, Pace, State, ThingKind, Throw, Use, UseKind
from cobot.world.atlas import BREAKS, LOW, ROOMY
from cobot.world.navigation.navigator import Navigator
from cobot.world.rules import has_primary, holds

STAY = Intention(Activity.WAIT, Priority.OBJECTIVE)


def kills(stage):
    return [
        event for tick in stage.ticks for event in tick.events if event.kind == EventKind.KILL and event.actor
    ]


def clear_line(stage, length):
    """Two places on one level that see each other, with a straight run between them."""
    pos, navigator = stage.atlas.spot_pos, Navigator(stage.atlas)
    for one, other in np.argwhere(stage.atlas.sees):
        apart = dist(pos[one], pos[other])
        if (
            abs(apart - length) < 60
            and pos[one, 2] == pos[other, 2]
            and stage.atlas.cover[[one, other]].max() < 0.3
        ):
            route = navigator.route(tuple(pos[one]), stage.atlas.spot_node[other], 0.0)
            if route and len(route.waypoints) <= 2 and route.length < apart * 1.1:
                return tuple(pos[one].tolist()), tuple(pos[other].tolist())
    raise AssertionError(f"the map has no clear line of {length}")


def facing(pos):
    return Intention(Activity.WAIT, Priority.OBJECTIVE, look=tuple(np.add(pos, (0.0, 0.0, 50.0)).tolist()))


def test_a_full_buy_arrives(staged):
    """Without the AWP, which a character who likes it best would buy."""
    stage = staged("de_dust2", t=1, ct=1, mp_startmoney=16000, cobot_restricted_weapons="awp")
    for slot, rifle in ((1, Item.AK47), (2, Item.M4A1)):
        body = stage.bodies[slot]
        assert (body.weapon, body.clip, body.reserve, body.armor) == (rifle, 30, 90, 100)
        assert holds(body.weapons, Item.HEGRENADE)
    assert stage.bodies[2].state & State.KIT


def test_a_gun_that_the_game_refuses_is_replaced(staged):
    """On a VIP map, terrorists may not buy the gun that is best after the AK-47."""
    stage = staged("as_oilrig", t=2, mp_startmoney=16000, cobot_restricted_weapons="ak47")
    assert [stage.bodies[slot].weapon for slot in (1, 2)] == [Item.AWP] * 2


def test_a_gun_dropped_for_a_mate_reaches_him(staged):
    stage = staged("de_dust2", t=2, mp_startmoney=16000)
    stage.server.send("mp_startmoney 800", f'cobot_kick "{list(stage.board.players.values())[1].name}"')
    stage.wait(1)
    stage.server.send("cobot_add_t expert")
    stage.wait(2)
    stage.server.send("stage slay 1", "stage slay 2")
    stage.await_live()
    assert [note.event.to for note in stage.notes if isinstance(note.event, GunGiven)] == [2]
    stage.until(lambda: has_primary(stage.bodies[2].weapons), 4)
    assert has_primary(stage.bodies[1].weapons)


@pytest.mark.parametrize(
    ("mode", "weapon", "reach"),
    [
        ("sniper", Item.AWP, 900),
        ("shotgun", Item.XM1014, 300),
        ("smg", Item.P90, 500),
        ("knife", Item.KNIFE, 200),
    ],
)
def test_each_kind_of_weapon_kills(staged, mode, weapon, reach):
    stage = staged("de_dust2", t=1, ct=1, mp_startmoney=16000, cobot_weapon_mode=mode)
    here, there = clear_line(stage, reach)
    stage.errands = {1: facing(there), 2: facing(2 * np.array(there) - here)}
    stage.wait(1)
    stage.put(1, here)
    stage.put(2, there)
    stage.until(lambda: kills(stage), 6)
    assert kills(stage)[0].value == weapon


def test_a_burst_stays_on_its_mark(staged):
    stage = staged("de_dust2", t=1, ct=1, level="inhuman", mp_startmoney=16000)
    here, there = clear_line(stage, 300)
    heedless = Intention(Activity.WAIT, Priority.OBJECTIVE, use=Use(UseKind.HOLD, here, True))
    stage.errands = {1: facing(there), 2: heedless}
    stage.server.send("stage health player 100000")
    stage.wait(1)
    stage.put(1, here)
    stage.put(2, there)
    stage.until(lambda: stage.bodies[1].clip == 0 or stage.bodies[1].weapon != Item.AK47, 8)
    hurts = [event for tick in stage.ticks for view in tick.views for event in view.events]
    assert sum(event.kind == EventKind.HURT and event.target == 2 for event in hurts) >= 19  # of 30


def test_a_body_falls_at_full_speed(staged):
    stage = staged("de_dust2", t=2)
    x, y, z = stage.bodies[1].pos
    stage.put(1, (x, y, z + 60))
    stage.wait(0.1)
    stage.server.send("stage slay 1")
    stage.wait(1)
    assert max(origin[2] for _, origin, _ in stage.entities("player")) < z + 45


def test_he_and_smoke_go_off_near_their_point(staged):
    stage = staged("de_dust2", t=1, mp_startmoney=16000)
    misses = {}
    for reach in (500, 750, 1000):
        here, there = clear_line(stage, reach)
        stage.errands = {1: STAY}
        stage.restart()
        stage.put(1, here)
        for grenade in (Item.HEGRENADE, Item.SMOKEGRENADE):
            stage.wait(1)
            stage.order(1, toss=Throw(grenade, there))
            stage.until(lambda: stage.entities("grenade"), 4)
            for _ in range(70):
                for model, origin, _ in stage.entities("grenade"):
                    if grenade.name.lower() in model:
                        misses[grenade.name, reach] = round(dist(origin[:2], there[:2]))
        # The can jumps about once it smokes, so it is the cloud that counts.
        stage.wait(3)
        (*_, cloud) = (
            thing
            for tick in stage.ticks[-20:]
            for thing in tick.views[0].things
            if thing.kind == ThingKind.SMOKE
        )
        misses["SMOKEGRENADE", reach] = round(dist(cloud.pos[:2], there[:2]))
    assert len(misses) == 6
    assert max(misses.values()) < 100, misses


def test_nobody_fires_through_a_mate_with_friendly_fire_on(staged):
    stage = staged("de_dust2", t=2, ct=1, mp_friendlyfire=1, mp_logdetail=3)
    here, there = map(np.array, clear_line(stage, 600))
    away, spawn = 2 * there - here, stage.bodies[2].pos
    stage.errands = {1: facing(there), 2: facing(2 * here - there), 3: facing(away)}
    stage.wait(1)
    for slot, place in ((1, here), (2, here + (there - here) / 5), (3, there)):
        stage.put(slot, place)
    stage.wait(3)
    assert any(view.sightings for tick in stage.ticks for view in tick.views)
    stage.put(2, spawn)
    stage.until(lambda: kills(stage), 5)
    victims = re.findall(r'<TERRORIST>" attacked "[^"]*<(\w+)>"', "\n".join(stage.server.lines))
    assert set(victims) == {"CT"}


def before_a_breakable(stage):
    """Puts the bot in front of something to break, with an errand behind it. Gives that place."""
    atlas, navigator = stage.atlas, Navigator(stage.atlas)
    for link in np.flatnonzero(atlas.link_flags & BREAKS):
        for start in np.flatnonzero(
            np.linalg.norm(atlas.node_pos - atlas.node_pos[atlas.link_from[link]], axis=1) < 100
        ):
            here = tuple(atlas.node_pos[start].tolist())
            goal = navigator.node_at(tuple(2 * atlas.node_pos[atlas.link_to[link]] - here))
            route = navigator.route(here, goal, 0.0)
            if (
                route
                and atlas.node_flags[start] & ROOMY
                and not atlas.node_flags[start] & LOW
                and 6 < len(route.links) < 10
            ):
                breaks = atlas.link_flags[route.links] & BREAKS
                if breaks.any() and not breaks[:2].any() and not breaks[-2:].any():
                    stage.errands = {1: STAY}  # Or he would set off along his old route.
                    stage.wait(1.5)
                    stage.put(1, here)
                    stage.errands = {1: Intention(Activity.GO, Priority.OBJECTIVE, goal, Pace.RUN)}
                    return here, tuple(atlas.node_pos[goal].tolist())
    raise AssertionError("the map has no way through a breakable")


def test_a_breakable_on_the_way_is_cleared(staged):
    stage = staged("de_nuke", t=1)
    _, behind = before_a_breakable(stage)
    stage.until(lambda: dist(stage.bodies[1].pos, behind) < 40, 5)


def test_a_breakable_that_will_not_break_is_given_up(staged):
    stage = staged("de_nuke", t=1)
    stage.server.send("stage health func_breakable 1000000")
    here, _ = before_a_breakable(stage)
    stage.wait(5)
    rounds = stage.bodies[1].clip + stage.bodies[1].reserve
    stage.until(lambda: dist(stage.bodies[1].pos, here) > 250, 2)
    assert stage.bodies[1].clip + stage.bodies[1].reserve == rounds


def test_a_flashbang_thrown_round_a_corner_blinds_the_guard_and_not_the_thrower(staged):
    stage = staged("de_dust2", t=1, ct=1, mp_startmoney=16000)
    atlas, rng = stage.atlas, np.random.default_rng(0)
    navigator, pos = Navigator(atlas), atlas.spot_pos
    blinded = []
    while len(blinded) < 16:
        one, other = rng.integers(len(pos), size=2).tolist()
        way = navigator.distances_from(one)
        corner = atlas.sees[other] & (way < 200)
        hidden = not atlas.sees[other, way < 110].any()
        if not (hidden and corner.any() and 400 < way[other] < 700 and pos[one, 2] == pos[other, 2]):
            continue
        stage.errands = {1: STAY, 2: STAY}
        stage.restart()
        stage.put(1, pos[one])
        stage.put(2, pos[other])
        stage.wait(1)
        stage.order(1, toss=Throw(Item.FLASHBANG, tuple((pos[other] + (0, 0, 60)).tolist())))
        stage.wait(4.5)
        bodies = [body for tick in stage.ticks[-45:] for view in tick.views for body in view.bodies]
        blinded.append({body.slot for body in bodies if body.state & State.BLIND})
    assert blinded.count({2}) >= 12, blinded
