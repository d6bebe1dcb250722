"""Drives a real server in tests. Take the `server_dir` fixture, which skips when there is none.

with running(server_dir, "de_dust", brain=True) as server:
    board = start_game(server, {Team.T: (Cobot(), 2), Team.CT: (Nobody(), 1)})
    server.wait_for("Planted_The_Bomb", seconds=150)
    assert "de_dust" in server.ask("status")
"""

import time
from contextlib import ExitStack, contextmanager

from cobot.lab.host.server import Server, wait_idly
from cobot.lab.matches import game
from cobot.lab.matches.match import polling_waiter
from cobot.service.maps.atlas_cache import AtlasCache
from daemons import daemon_with


@contextmanager
def running(
    server_dir,
    *maps,
    peers=(),
    brain=False,
    virtual=True,
    standalone=False,
    cvars=None,
    seed=1,
    **daemon_options,
):
    """A copy of the server with the bridge in it, on the first of `maps`, and with no bots yet.

    `peers` are the contestants to load, such as Yapb(3), and `cvars` go in cobot.cfg. With `brain`, a
    daemon_with(**daemon_options) thinks while the server advances, in lock-step unless `cvars` say otherwise.
    Without, a brain of the test's own can listen at `brain_address(server)`.
    """
    built = game.build_for(server_dir)
    with ExitStack() as stack:
        copy = stack.enter_context(game.server_copy(server_dir, maps))
        address = game.brain_address(copy)
        waiter = wait_idly
        if brain:
            for name in maps:
                AtlasCache().prepare(game.check_playable(server_dir, name, peers))
            waiter = polling_waiter(
                stack.enter_context(daemon_with(address, fail_fast=True, **daemon_options))
            )
        link = {
            "cobot_brain": address,
            "cobot_seed": str(seed),
            "cobot_lockstep": str(int(brain and virtual)),
        }
        program = game.install_plugins(
            copy, peers, built.library, standalone=standalone, cvars={**link, **(cvars or {})}
        )
        clock = built.clock if virtual else None
        server = stack.enter_context(Server(program, maps[0], clock=clock, seed=seed, waiter=waiter))
        game.wait_for_map(server, maps[0], peers)
        yield server


def brain_address(server):
    return game.brain_address(server.folder)


def keep_pace(server, seconds):
    """Runs a server on the virtual clock at the wall clock's pace, so that its frames are still timed."""
    began, game_began = time.monotonic(), server.seconds
    while (elapsed := time.monotonic() - began) < seconds:
        time.sleep(max(0.0, server.seconds - game_began - elapsed))
        server.advance(0.01)
