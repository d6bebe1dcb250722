"""The daemon with the real bridge in a real server."""

import shutil
import time

from cobot.lab.host.server import Server
from cobot.lab.matches import game
from cobot.lab.matches.match import polling_waiter
from cobot.wire.keys import Keyring
from daemons import daemon_with


def test_a_server_with_keys_sends_its_map_and_then_gets_orders(server_dir, tmp_path, monkeypatch):
    built, keyring, ticks = game.build_for(server_dir), Keyring(tmp_path / "keys"), []
    keyring.issue("test", tmp_path / "keys.cfg")
    monkeypatch.setenv("COBOT_HOME", str(tmp_path))
    with game.server_copy(server_dir, ["de_dust"]) as copy:
        address = game.brain_address(copy)
        cvars = {"cobot_brain": address, "cobot_quota": "4"}
        program = game.install_plugins(copy, (), built.library, standalone=False, cvars=cvars)
        shutil.copy(tmp_path / "keys.cfg", copy / "cstrike/addons/cobot")
        with (
            daemon_with(address, keyring=keyring, observer=ticks.append, fail_fast=True) as daemon,
            Server(program, "de_dust", clock=None, seed=1, waiter=polling_waiter(daemon)) as server,
        ):
            deadline = time.monotonic() + 180
            while not any(body.route for tick in ticks[-1:] for view in tick.views for body in view.bodies):
                assert time.monotonic() < deadline
                server.advance(0.5)
    assert len(list(tmp_path.glob("atlases/*.atlas"))) == 1
