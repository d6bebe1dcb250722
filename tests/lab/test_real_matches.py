"""Matches on a real server that has de_dust, Metamod, YaPB and ZBot."""

import json
import os
import re
import signal
import subprocess
import sys
import time
import zlib
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from cobot.lab.matches.contestants import Cobot, Nobody, Yapb, Zbot
from cobot.lab.matches.game import start_game
from cobot.lab.matches.match import MatchSpec, play_match
from cobot.service.bundled import bundled
from cobot.service.maps.atlas_cache import AtlasCache
from cobot.service.monitoring import health
from cobot.support.errors import CobotError
from cobot.wire.messages import Orders, Team, Tick
from cobot.wire.recording import Recording
from cobot.world.atlas import Atlas
from real_server import brain_address, keep_pace, running

MAP = "de_dust"
COBOT = [sys.executable, "-c", "from cobot.cli.main import main; main()"]


@pytest.fixture
def spec(server_dir):
    return MatchSpec(server_dir, MAP, Zbot(1), size=3, rounds=2, seed=7)


def story(result):
    return result.rounds, result.players, result.game_seconds, result.travelling_seconds, repr(result.journal)


@pytest.mark.parametrize("us", [Cobot(), Zbot(3)], ids=["cobot", "peers"])
def test_one_seed_gives_one_match(spec, us):
    spec = replace(spec, us=us, them=Yapb(2), journal=True)
    first = play_match(spec)
    assert first.kills(Team.T) + first.kills(Team.CT) > 0
    assert story(play_match(spec)) == story(first)
    assert story(play_match(replace(spec, seed=8))) != story(first)


def test_full_teams_of_yapb_keep_their_sides_and_levels(server_dir):
    with running(server_dir, MAP, peers=[Yapb(4)]) as server:
        start_game(server, {Team.T: (Yapb(4), 15), Team.CT: (Yapb(1), 15)})
        server.advance(3)
        listed = Counter(re.findall(r"\t(TE|CT) *\t(\d) ", server.ask("yb list")))
    assert listed == {("TE", "4"): 15, ("CT", "1"): 15}


@pytest.mark.parametrize("standalone", [False, True])
def test_both_loading_modes_play_a_round(spec, standalone):
    result = play_match(replace(spec, them=Nobody(), rounds=1, standalone=standalone))
    assert result.rounds == [(Team.T, "Target_Bombed")]


def test_a_match_ends_on_the_bridges_goodbye_and_not_by_waiting(spec, caplog):
    caplog.set_level("INFO", "cobot")
    play_match(replace(spec, rounds=1))
    (left,) = [line for line in caplog.messages if "server left" in line]
    assert "goodbye" in left


def test_a_bridge_built_against_the_sdk_plays_a_round(spec):
    if not os.environ.get("HLSDK_DIR"):
        pytest.skip("needs the Half-Life SDK: set HLSDK_DIR")
    result = play_match(replace(spec, them=Nobody(), rounds=1, hlsdk=Path(os.environ["HLSDK_DIR"])))
    assert result.rounds == [(Team.T, "Target_Bombed")]


def test_a_brain_of_the_users_plays_only_its_own_side(spec):
    idle = Cobot(brain="lab.stand_ins:IdleBrain")
    assert play_match(replace(spec, us=idle, them=Cobot(), side=Team.CT, rounds=1)).travelling_seconds == 0
    assert play_match(replace(spec, us=Cobot(), them=idle, rounds=1)).travelling_seconds > 0


def test_a_crashed_brain_is_a_failure(spec):
    with pytest.raises(CobotError, match=r"the brain crashed: ZeroDivisionError.*stand_ins\.py"):
        play_match(replace(spec, us=Cobot(brain="lab.stand_ins:CrashingBrain")))


def test_a_server_that_stops_is_a_failure(spec):
    with pytest.raises(CobotError, match="the server stopped"):
        play_match(replace(spec, cvars={"quit": "now"}))


def test_a_misspelt_cvar_is_a_failure(spec):
    with pytest.raises(CobotError, match="no cvar 'mp_c4timr'"):
        play_match(replace(spec, cvars={"mp_friendlyfire": "1", "mp_c4timr": "45"}))


def test_the_command_reports_records_and_leaves_nothing_behind(server_dir, tmp_path_factory):
    def listing():
        return {path: path.stat().st_mtime_ns for path in server_dir.rglob("*")}

    before, scratch, records = listing(), tmp_path_factory.mktemp("t"), tmp_path_factory.mktemp("records")
    options = f"match --map {MAP} --against yapb:0 --size 2 --matches 2 --rounds 1 --json".split()
    done = subprocess.run(
        [*COBOT, *options, "--server", server_dir, "--record", records],
        env={**os.environ, "TMPDIR": str(scratch)},
        stdout=subprocess.PIPE,
        check=True,
    )
    figures = json.loads(done.stdout)
    assert figures["rounds"] == sum(figures["outcomes"].values()) == 2
    assert set(figures["sides"]) == {"t", "ct"}
    assert len(list(records.iterdir())) == 2
    assert not list(scratch.iterdir())
    assert listing() == before


@contextmanager
def serving(server, records):
    """A brain in a process of its own. The server plays on while it starts."""
    address = brain_address(server)
    with subprocess.Popen([*COBOT, "serve", "--bind", address, "--record", records]) as brain:
        try:
            deadline = time.monotonic() + 60
            while not answers(address):
                assert brain.poll() is None and time.monotonic() < deadline
                keep_pace(server, 0.05)
            yield brain
        finally:
            brain.kill()


def answers(address):
    try:
        health.check(address, timeout=0.05)
    except CobotError:
        return False
    return True


def routes_taken(records):
    """The (slot, route) pairs that a brain ordered and later saw a bot following."""
    (path,) = records.iterdir()
    ordered, followed = set(), set()
    for message in Recording(path).messages():
        if isinstance(message, Orders):
            ordered |= {(order.slot, order.path.id) for order in message.orders if order.path}
        elif isinstance(message, Tick):
            followed |= ordered & {(body.slot, body.route) for view in message.views for body in view.bodies}
    return followed


def test_the_server_never_waits_for_a_frozen_or_killed_brain(server_dir, tmp_path):
    AtlasCache().prepare(server_dir / "cstrike" / "maps" / f"{MAP}.bsp")
    with running(server_dir, MAP) as server:
        start_game(server, {Team.T: (Cobot(), 3), Team.CT: (Nobody(), 1)}, {"mp_freezetime": "0"})
        first_frame = len(server.frame_costs())
        with serving(server, tmp_path / "first") as brain:
            keep_pace(server, 3)
            brain.send_signal(signal.SIGSTOP)
            keep_pace(server, 3)
        keep_pace(server, 1)
        with serving(server, tmp_path / "second") as brain:
            keep_pace(server, 2)
            brain.terminate()
            brain.wait(30)
        # Far above a busy machine's delays, and far below any wait for the brain.
        assert server.frame_costs()["wall_ns"][first_frame:].max() < 0.25e9
    assert len({slot for slot, _ in routes_taken(tmp_path / "second")}) == 3


@pytest.mark.parametrize("path", bundled(), ids=lambda path: path.stem)
def test_a_bundled_atlas_is_the_one_that_its_map_bakes_to(server_dir, path):
    """Or a destination would mean one place in the sandbox and another on a server."""
    header = Recording(path).header
    bsp = server_dir / "cstrike" / "maps" / f"{header.hello.map}.bsp"
    if not bsp.is_file() or zlib.crc32(bsp.read_bytes()) != header.hello.map_crc:
        pytest.skip(f"needs the stock {bsp.name} on the server")
    carried, baked = Atlas.from_bytes(header.atlas), AtlasCache().prepare(bsp)
    assert carried.places == baked.places
    assert carried.spot_place.tolist() == baked.spot_place.tolist()
