"""Missions played out on a real server."""

from math import dist

import numpy as np

from cobot.lab.matches.contestants import LEVELS
from cobot.mind.intention import Activity, Intention, Priority
from cobot.wire.messages import ThingKind, Use, UseKind
from cobot.world.atlas import Goal
from cobot.world.navigation.navigator import Navigator


def goals(stage, kind):
    return [goal for goal in stage.atlas.objectives if goal.kind == kind]


def planted(stage):
    return stage.ticks[-1].game.bomb_planted


def things(stage, kind):
    return [thing for view in stage.ticks[-1].views for thing in view.things if thing.kind == kind]


def test_terrorists_escape(staged):
    stage = staged("de_dust", t=4, rename={"func_bomb_target": "func_escapezone"})
    assert stage.outcome() == "Terrorists_Escaped"


def test_the_vip_is_brought_out(staged):
    assert staged("as_oilrig", ct=3).outcome() == "VIP_Escaped"


def test_one_bot_walks_all_hostages_out_and_goes_back_for_a_straggler(staged):
    """The short way out of the house is through an upstairs window."""
    stage = staged("cs_italy", ct=1, mp_roundtime=4)
    homes = [origin for _, origin, _ in stage.entities("hostage_entity")]
    assert len(homes) == 4
    stage.until(
        lambda: min(dist(thing.pos, homes[0]) for thing in things(stage, ThingKind.HOSTAGE)) > 1200, 120
    )
    stage.server.send("stage move hostage_entity 1 {} {} {}".format(*homes[0]))
    assert stage.outcome(200) == "All_Hostages_Rescued"
    assert sum("Rescued_A_Hostage" in line for line in stage.server.lines) == 4
    assert stage.bodies[2].health == 100


def test_hostages_go_to_the_spawn_on_a_map_with_no_rescue_zone(staged):
    rename = {"func_hostage_rescue": "func_illusionary", "info_hostage_rescue": "info_target"}
    assert staged("cs_italy", ct=2, rename=rename).outcome() == "All_Hostages_Rescued"


def test_the_plant_is_guarded(staged):
    stage = staged("de_dust2", t=4)
    stage.until(lambda: planted(stage), 100)
    stage.wait(10)
    navigator, atlas = Navigator(stage.atlas), stage.atlas
    bomb = navigator.spot_at(things(stage, ThingKind.PLANTED_BOMB)[0].pos)
    site = min(goals(stage, Goal.BOMB_SITE), key=lambda site: navigator.distances_to(site.spot)[bomb])
    watched = [bomb, *site.approaches]
    assert sum(atlas.sees[navigator.spot_at(body.pos), watched].any() for body in stage.bodies.values()) >= 3


def test_a_site_that_a_plugin_walls_off_is_left_until_it_opens(staged):
    stage = staged("de_dust2", t=3)
    shut, other = goals(stage, Goal.BOMB_SITE)
    inside = stage.atlas.node_pos[shut.nodes]

    def site_bombed():
        stage.until(lambda: planted(stage), 150)
        stage.wait(0.5)
        bomb = things(stage, ThingKind.PLANTED_BOMB)[0].pos
        site = min(shut, other, key=lambda site: dist(stage.atlas.spot_pos[site.spot], bomb))
        stage.restart()
        return site

    stage.server.send(
        "stage wall {} {} {} {} {} {}".format(*inside.min(axis=0) - 300, *inside.max(axis=0) + 300)
    )
    assert [site_bombed() for _ in range(4)] == [other] * 4
    assert any(plan.startswith(f"Go {shut.name}") for plan in stage.plans())
    stage.server.send("stage open")
    assert any(site_bombed() is shut for _ in range(8))


def test_a_bomb_is_defused_wherever_it_lies(staged):
    """Twenty places, the highest of each site among them, at every level and with knives only."""
    stage = staged("de_dust2", t=1, ct=1, level="", mp_c4timer=35)
    places, pos = [], stage.atlas.node_pos
    for site in goals(stage, Goal.BOMB_SITE):
        by_height = site.nodes[np.argsort(-pos[site.nodes, 2], kind="stable")]
        places += [*by_height[:4], *site.nodes[np.linspace(0, len(site.nodes) - 1, 6, dtype=int)]]
    failed = []
    for number, node in enumerate(places):
        mode = "knife" if number % 3 == 0 else "standard"
        stage.server.send(f"cobot_difficulty {LEVELS[number % 5]}", f"cobot_weapon_mode {mode}")
        place = tuple(pos[node].tolist())
        stage.errands = {
            1: Intention(Activity.PLANT, Priority.OBJECTIVE, use=Use(UseKind.PLANT, place, True)),
            2: Intention(Activity.WAIT, Priority.OBJECTIVE),
        }
        stage.restart()
        stage.server.send("stage health player 100000")  # Some places are in the defuser's sight.
        stage.put(1, place)
        stage.until(lambda: planted(stage), 10)
        stage.errands = {}
        stage.server.send("stage slay 1")
        if stage.outcome(40) != "Bomb_Defused":
            failed.append(place)
    assert (len(places), failed) == (20, [])
