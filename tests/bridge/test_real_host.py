"""Loading, unloading and living with other plugins, on a real server."""

import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from bridge.fakes import Brain
from cobot.admin.installation import Installation
from cobot.wire.messages import Item, Order, Tick, Truth
from cobot.wire.recording import Recording
from real_server import brain_address, running

PLUGIN = "addons/cobot/"
ATTACK = 1


def bots(server):
    """As the engine itself lists them."""
    return re.findall(r"\bBot\b|\bBOT\b", server.ask("status"))


def bridge_threads(server):
    names = [path.read_text() for path in Path(f"/proc/{server.process.pid}/task").glob("*/comm")]
    return [name for name in names if name.startswith("ZMQ")]


def test_another_plugin_sees_each_bot_join_spawn_and_leave(server_dir, cmake_build):
    if not Installation.at(server_dir).platform.is_host:
        pytest.skip("the probe plugin is built only for this machine's processor")
    with running(server_dir, "de_dust") as server:
        shutil.copy(cmake_build("probe") / "probe.so", server.folder / "cstrike/addons")
        server.send("meta load addons/probe.so", "log on", "cobot_quota 4")
        server.advance(5)
        assert len(re.findall(r'" c?t normal', server.ask("cobot_list"))) == 4
        assert len(bots(server)) == 4
        server.advance(5)
        server.send("sv_restart 1")
        spawned = {line for line in server.advance(2) if "probe spawn bot" in line}
        assert len({line.split()[-1] for line in spawned}) == 4
        server.ask("cobot_kick all")
        console = "\n".join(server.lines)
        seen = Counter(re.findall(r"probe ((?:connect|join|leave) \w+)", console))
        assert console.count('" disconnected') == 4
        if "Metamod-FWGS" in console:
            seen.setdefault("leave bot", 4)  # It tells no plugin that anybody has left.
        assert seen == {"connect bot": 4, "join bot": 4, "leave bot": 4}


def test_it_unloads_without_a_trace_and_plays_again_when_reloaded(server_dir):
    with running(server_dir, "de_dust") as server:
        (library,) = (server.folder / "cstrike" / PLUGIN).glob("*.so")
        server.send("log on", "cobot_quota 4")
        server.advance(5)
        for _ in range(3):
            assert len(bots(server)) == 4
            assert bridge_threads(server)
            said = server.ask("meta unload CO-Bot")
            assert len(set(re.findall(r'<(\d+)><\w*><\w*>" disconnected', said))) == 4  # The game knows.
            assert (bots(server), bridge_threads(server)) == ([], [])
            server.ask(f"meta load {PLUGIN}{library.name}")
            server.advance(5)
        with Brain(brain_address(server)) as brain:
            server.send("cobot_lockstep 1", "sv_restart 1")
            server.advance(3)
            assert [len(view.bodies) for view in brain.all(Tick)[-1].views] == [2, 2]


@pytest.mark.parametrize("standalone", [False, True])
def test_bots_buy_and_know_their_ammunition_and_the_hostages(server_dir, standalone):
    wanted = {Item.DEAGLE: 35, Item.M4A1: 90, Item.AWP: 30, Item.M3: 32, Item.M249: 200, Item.P90: 100}
    wanted |= {Item.MP5NAVY: 120, Item.P228: 52, Item.UMP45: 100, Item.FLASHBANG: 1}
    with (
        running(server_dir, "cs_italy", standalone=standalone) as server,
        Brain(brain_address(server)) as brain,
    ):
        server.send("mp_startmoney 16000", "cobot_lockstep 1", *["cobot_add_ct"] * len(wanted))
        server.send("cobot_add_dummy t")
        server.advance(8)
        players = [tick.players for tick in brain.all(Tick) if tick.players][-1]
        brain.order(
            *(
                Order(bot.slot, bot.userid, weapon=item, buy=[item, Item.PRIMAMMO, Item.SECAMMO])
                for bot, item in zip(players, wanted, strict=False)
            )
        )
        server.advance(3)
        (view,) = brain.all(Tick)[-1].views
        assert {body.weapon: body.reserve for body in view.bodies} == wanted
        assert len(view.things) >= 4


def test_stand_alone_makes_the_same_entities_as_the_game_itself(server_dir):
    def entities(standalone):
        with running(server_dir, "cs_assault", standalone=standalone) as server:
            return Counter(re.findall(r", class: (\w+)", server.ask("entity_info")))

    under_metamod = entities(False)
    if not under_metamod:
        pytest.skip("this engine cannot list its entities")
    assert entities(True) == under_metamod


def test_a_held_trigger_fires_an_ak47_as_fast_as_a_humans_does(server_dir, tmp_path):
    human_shots_a_second = 10  # Its cycle of 95.5 ms ends on the tenth frame.
    cvars = {"cobot_truth": "1", "cobot_restricted_weapons": "awp scout galil sg552 m4a1 famas aug"}
    with running(server_dir, "aim_map", brain=True, cvars=cvars, record=tmp_path) as server:
        server.send("cobot_difficulty beginner", "cobot_quota 16")
        server.advance(360)
    (file,) = tmp_path.glob("**/*.cobot")
    held, before, firing, middles, shots, seconds = {}, {}, set(), {}, 0, 0.0
    for message in Recording(file).messages(truth=True):
        if isinstance(message, Truth):
            for command in message.commands:
                held[command.slot] = held.get(command.slot, False) and bool(command.buttons & ATTACK)
            pressing = {player.slot for player in message.players if player.buttons & ATTACK}
        elif isinstance(message, Tick):
            bodies = [body for view in message.views for body in view.bodies]
            now = {it.slot: (it.clip, message.time) for it in bodies if it.weapon == Item.AK47 and it.clip}
            spent = {s: (before[s][0] - now[s][0], now[s][1] - before[s][1]) for s in now.keys() & before}
            throughout = {slot for slot in spent if held.get(slot)}
            # Only the middle of a burst counts. Before it the gun may not be drawn, and a burst ends on a
            # shot, which would leave out just those ticks that have one.
            for slot in middles.keys() & throughout:
                shots, seconds = shots + middles[slot][0], seconds + middles[slot][1]
            middles = {slot: spent[slot] for slot in throughout & firing}
            firing = {slot for slot in spent if spent[slot][0] > 0}
            before, held = now, dict.fromkeys(pressing, True)
    assert seconds > 10
    assert shots / seconds == pytest.approx(human_shots_a_second, rel=0.05)
