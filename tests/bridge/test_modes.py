"""The bridge recognises a server's mode, and its bots sense and fight as that mode asks."""

import pytest

from bridge.test_fair_play import ATTACK, BOT, ENEMY, face_off, fired, moves
from cobot.wire.messages import Item, Team, Tick

MODES = ("free_for_all", "respawning", "gun_game", "no_objectives")


def with_bots(start, *sides, **cvars):
    """On a map with a bomb site."""
    engine = start(lockstep=1, **cvars)
    engine.do("litter func_bomb_target *1 0", *(f"cobot_add_{side}" for side in sides))
    engine.run(1)
    return engine


def game_after(engine, brain, *commands, seconds=0.7):
    engine.do(*commands)
    engine.run(seconds)
    return brain.all(Tick)[-1].game


def mode_after(*arguments, **keywords):
    game = game_after(*arguments, **keywords)
    return {name for name in MODES if getattr(game, name)}


def carry(*items):
    return f"weapons {BOT} {sum(1 << item for item in (Item.KNIFE, *items))}"


def test_cvars_of_the_game_and_its_plugins_tell_the_mode_unless_ours_force_it(start, brain):
    engine = with_bots(start, "t")
    assert mode_after(engine, brain) == set()
    for name, value, mode in [
        ("mp_freeforall", 1, {"free_for_all", "no_objectives"}),
        ("mp_forcerespawn", 0.5, {"respawning"}),
        ("csdm_active", 1, {"respawning"}),
        ("gg_enabled", 1, {"gun_game", "no_objectives"}),
        ("mp_round_infinite", "f", set()),
        ("mp_round_infinite", "bcdefg", {"no_objectives"}),
    ]:
        assert mode_after(engine, brain, f"cvar {name} {value}") == mode, name
        engine.do(f"{name} 0")
    forced = ("mp_freeforall 1", "cobot_free_for_all off", "cobot_respawning 1", "cobot_ignore_objectives on")
    assert mode_after(engine, brain, *forced) == {"respawning", "no_objectives"}
    assert engine.do("cobot_status")[1].endswith("; mode: respawning, no objectives")


def test_respawning_is_recognised_by_itself_until_a_bot_stays_dead(start, brain):
    engine = with_bots(start, "t")
    assert mode_after(engine, brain, "slay 1", "message HLTV 0 0 0", "revive 1") == set()
    assert mode_after(engine, brain, "slay 1", "revive 1") == set()
    assert mode_after(engine, brain, "slay 1", "revive 1") == {"respawning"}
    assert mode_after(engine, brain, "slay 1", seconds=16) == set()


def test_a_round_may_outlast_its_clock_and_its_bomb(start, brain):
    engine = with_bots(start, "t")
    assert game_after(engine, brain, "message RoundTime 1 1", seconds=5).time_left > 3000
    assert game_after(engine, brain, "mp_c4timer 1", "message BombDrop 0 1.0 2.0 3.0 1").bomb_planted
    game = game_after(engine, brain, seconds=2)
    assert (game.bomb_planted, game.no_objectives) == (False, True)
    assert not game_after(engine, brain, "message HLTV 0 0 0", seconds=0.2).no_objectives


def test_in_a_free_for_all_a_bot_fights_its_own_side_and_shares_nothing(start, brain):
    engine = with_bots(start, "ct", "ct", "ct", free_for_all="on", difficulty="expert")
    engine.do("place 1 0 0 0", "place 2 400 0 0", "place 3 -4000 0 180", "wall -2000", "show_moves")
    brain.heard.clear()
    engine.do("event ak47 2 0 0 0 0")
    assert fired(line for line in engine.run(1.5) if line.startswith("move 1 "))
    views = [view for tick in brain.all(Tick)[1:] for view in tick.views]
    assert all([body.slot for body in view.bodies] == [view.owner] and not view.mates for view in views)
    assert {seen.slot for view in views if view.owner == 1 for seen in view.sightings} == {2}
    assert {view.owner for view in views if view.sightings or view.sounds} == {1}


@pytest.mark.parametrize(
    ("protect", "unprotect"),
    [(f"takedamage {ENEMY} 0", f"takedamage {ENEMY} 2"), (f"draw {ENEMY} 5 100", f"draw {ENEMY} 0 0")],
)
def test_no_shot_goes_at_a_protected_player(start, brain, protect, unprotect):
    engine = face_off(start)
    engine.do("cvar mp_respawn_immunitytime 9", protect, f"place {ENEMY} 400 0 180")
    assert not fired(engine.run(1.5))
    engine.do(unprotect, f"place {BOT} 0 0 0")
    assert fired(engine.run(1.5))


@pytest.mark.parametrize("threat", ["", f"event ak47 {ENEMY} 0 0 0 0", f"place {ENEMY} 400 0 180"])
def test_one_who_has_just_respawned_is_spared_until_he_fires_or_takes_aim(start, brain, threat):
    engine = face_off(start, respawning="on")
    engine.do(f"slay {ENEMY}")
    engine.run(0.2)
    engine.do(f"revive {ENEMY}", f"place {BOT} 0 0 0", f"place {ENEMY} 400 0 90")
    engine.run(0.1)
    engine.do(threat)
    assert fired(engine.run(1.8)) == bool(threat)
    assert fired(engine.run(4.5))


def test_the_oldest_dropped_guns_go_before_the_engine_runs_out_of_entities(start, brain):
    engine = with_bots(start, "t", respawning="on")
    engine.do(
        "litter weaponbox models/w_backpack.mdl 99", *(f"litter weaponbox gun{n} {100 + n}" for n in range(9))
    )
    engine.run(1)
    assert len(engine.do("lasting")) == 10
    engine.do(*(f"litter weaponbox gun{n} {100 + n}" for n in range(9, 18)))
    engine.run(0.5)
    assert engine.do("lasting") == ["models/w_backpack.mdl", "gun16", "gun17"]


def test_gungame_is_recognised_by_guns_that_change_after_kills(start, brain):
    engine = with_bots(start, "t", "ct")
    kill = f"message DeathMsg 0 {BOT} 2 0 ak47"
    assert game_after(engine, brain, carry(Item.M4A1)).can_buy
    assert game_after(engine, brain, kill, carry(Item.M3)).can_buy
    game = game_after(engine, brain, kill, carry(Item.TMP))
    assert (game.gun_game, game.can_buy) == (True, False)


def test_in_gungame_it_draws_what_it_was_given_and_not_what_it_walked_over(start, brain):
    engine = face_off(start, gungame="on")
    engine.do(carry(Item.USP), f"message CurWeapon {BOT} 1 {Item.USP:d} 12")
    engine.run(2)
    engine.do(carry(Item.USP, Item.AK47))
    assert not [line for line in engine.run(1) if "weapon_" in line]


def test_on_the_grenade_level_it_throws_though_it_has_a_pistol(start, brain):
    engine = face_off(start, gungame="on")
    engine.do(carry(Item.GLOCK18, Item.HEGRENADE), f"message AmmoX {BOT} 12 1")
    engine.do(f"message CurWeapon {BOT} 1 {Item.GLOCK18:d} 20")
    assert f"command {BOT} [weapon_hegrenade]" in engine.run(0.2)
    engine.do(f"message CurWeapon {BOT} 1 {Item.HEGRENADE:d} -1")
    assert all(int(move[-1]) & ATTACK for move in moves(engine.run(1.5)))
    engine.do(f"place {BOT} 0 0 0", f"place {ENEMY} 700 0 180")
    released = [move for move in moves(engine.run(1.5)) if not int(move[-1]) & ATTACK]
    assert released
    assert released[0][2] == pytest.approx(0, abs=4)


def test_with_no_brain_a_bot_buys_once_a_life(start):
    engine = start(restricted_weapons="ak47")
    engine.do("cobot_add_t")
    engine.run(0.5)
    engine.do(carry(Item.GLOCK18), f"message StatusIcon {BOT} 1 buyzone")
    asked = [
        line.split("[")[1][:-1] for line in engine.run(5) if line.startswith("command") and "_" not in line
    ]
    asked = [word for word in asked if not word.startswith("joinclass")]
    assert asked[0] == "m4a1"
    assert asked[-5:] == ["primammo", "secammo", "vesthelm", "vest", "defuser"]
    assert asked.count("deagle") == 1
    assert "usp" in asked and "glock" not in asked
    assert [it.team for it in engine.bots()] == [Team.T]
