"""Bots keep up with what AMX Mod X and admins do to a server."""

from bridge.test_modes import with_bots
from cobot.wire.messages import Item, Order, Team, Tick


def test_a_team_and_money_that_a_plugin_sets_unannounced_reach_the_brain(start, brain):
    engine = with_bots(start, "t")
    engine.do("keep_records", "revive 1")
    human = engine.human(Team.T)
    engine.do(f"poke 1 {Team.CT:d} 16000", f"poke {human} 3 0")
    engine.run(0.3)
    players = [tick.players for tick in brain.all(Tick) if tick.players][-1]
    assert [player.team for player in players] == [Team.CT, Team.NONE]
    [view] = brain.all(Tick)[-1].views
    assert (view.team, view.bodies[0].money) == (Team.CT, 16000)


def test_the_free_slot_is_not_one_that_is_reserved_for_admins(start):
    engine = start(quota=32)
    engine.do("cvar amx_reservation 3")
    engine.run(5)
    assert len(engine.bots()) == 28


def test_bots_do_not_buy_what_amx_restrict_forbids(start, brain):
    engine = with_bots(start, "t")
    engine.do(f"cvar amx_restrweapons {'0' * 21}10000", "cvar amx_restrequipammo 001000000")
    brain.order(Order(1, 1, buy=[Item.AWP, Item.AK47, Item.FLASHBANG, Item.HEGRENADE]))
    bought = [line for line in engine.run(1) if line.startswith("command") and "join" not in line]
    assert bought == ["command 1 [ak47]", "command 1 [hegren]"]


def test_humans_join_team_does_not_bind_bots(start):
    engine = start(join_team="t")
    engine.do("cvar humans_join_team CT", "cobot_quota 2")
    engine.run(2)
    assert [bot.team for bot in engine.bots()] == [Team.T, Team.T]
    assert engine.do("humans_join_team") == ["CT"]


def test_after_the_sides_are_swapped_the_next_bot_joins_the_other_bots(start):
    engine = start(join_team="t", quota=2)
    engine.run(2)
    engine.do(f"move 1 {Team.CT:d}", f"move 2 {Team.CT:d}", "cobot_quota 3")
    engine.run(2)
    assert [bot.team for bot in engine.bots()] == [Team.CT] * 3
    engine.do("map two")
    engine.run(2)
    assert [bot.team for bot in engine.bots()] == [Team.T] * 3
