"""Cvars and the config file."""

import pytest

from cobot.wire.messages import Hello, Item, Order, Tick, Truth

CONFIG = "addons/cobot/cobot.cfg"


def allowed(brain):
    bits = brain.all(Tick)[-1].game.allowed
    return {item for item in Item if 0 < item < 32 and bits >> item & 1}


def test_a_config_as_notepad_saves_it_is_read_and_its_mistakes_are_named(start, address):
    lines = [
        f'COBOT_BRAIN "{address}" // quoted',
        "// comment",
        "cobot_quota\t3 // bare",
        "cobot_difficulty Hard",
        "cobot_qouta 5",
        "cobot_chat yes",
    ]
    engine = start({CONFIG: "\r\n".join(lines).encode("utf-8-sig")})
    assert engine.do("cobot_brain", "cobot_quota", "cobot_chat") == [address, "3", "1"]
    assert "difficulty hard" in engine.do("cobot_status")[1]
    assert engine.said("line 5: there is no setting called cobot_qouta") == 1
    assert engine.said('cobot_chat cannot be "yes"') == 1


def test_a_utf16_file_is_reported(start):
    engine = start({"addons/cobot/names.txt": "Ann\r\n".encode("utf-16")})
    assert engine.said("names.txt is not UTF-8") == 1


def test_the_console_wins_over_the_file_across_maps(start):
    engine = start(quota=5)
    engine.do("cobot_quota 2", "map two")
    engine.run(2)
    assert len(engine.bots()) == 2


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("quota", "33"),
        ("quota", "nan"),
        ("quota", ""),
        ("difficulty", "6"),
        ("difficulty", "101%"),
        ("difficulty", "70"),
    ],
)
def test_a_bad_value_is_reported_once_and_put_back(start, name, value):
    engine = start()
    before = engine.do(f"cobot_{name}")
    engine.do(f'cobot_{name} "{value}"')
    engine.run(2)
    assert engine.do(f"cobot_{name}") == before
    assert engine.said(f"cobot_{name} cannot be") == 1


def test_weapon_modes_and_restrictions_reach_the_brain(start, brain):
    engine = start(lockstep=1, restricted_weapons="AWP, flash;knife bazooka")
    engine.run(1)
    assert {Item.AWP, Item.FLASHBANG, Item.KNIFE, Item.AK47} - allowed(brain) == {Item.AWP, Item.FLASHBANG}
    assert engine.said("no weapon called bazooka") == 1
    engine.do("cobot_weapon_mode sniper")
    engine.run(1)
    assert {Item.AWP, Item.SCOUT, Item.USP, Item.AK47} & allowed(brain) == {Item.SCOUT, Item.USP}
    engine.do("cobot_weapon_mode knife")
    engine.run(1)
    assert allowed(brain) == {Item.KNIFE, Item.C4}


def test_seed_truth_and_chat_change_while_running(start, brain):
    engine = start(lockstep=1)
    engine.run(1)
    engine.do("cobot_seed 4000000001", "cobot_add")
    engine.run(1)
    assert [hello.seed for hello in brain.all(Hello)] == [1, 4000000001]
    assert brain.all(Truth) == []
    engine.do("cobot_seed 7", "cobot_truth 1", "cobot_chat 0")
    engine.run(1)
    assert engine.said("cobot_seed takes effect on the next map") == 1
    assert brain.all(Truth)[-1].players
    (bot,) = engine.bots()
    brain.order(Order(bot.slot, bot.userid, say="hello"))
    assert not any("say_team" in line for line in engine.run(1))


def test_a_maps_own_settings_win_over_server_cfg_and_end_with_the_map(start):
    own = "cobot_quota 3\r\nCOBOT_QUOTA 4 // the last one counts\r\ncobot_qouta 5".encode("utf-8-sig")
    engine = start({"addons/cobot/maps/one.cfg": own})
    engine.do("cobot_quota 2")
    engine.run(3)
    assert len(engine.bots()) == 4
    assert engine.said("maps/one.cfg, line 3: there is no setting") == 1
    engine.do("map two")
    engine.run(3)
    assert len(engine.bots()) == 2
