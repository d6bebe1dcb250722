"""What the bridge costs a real server when it has nothing to do, and when it has the most.

    python benchmarks/bridge.py DIR

Prints one JSON object, with the game thread's microseconds a frame, engine included.
"""

import json
from pathlib import Path

import numpy as np
import typer

from cobot.lab.host.server import FRAMES_PER_SECOND, Server
from cobot.lab.matches import game
from cobot.lab.matches.contestants import Cobot
from cobot.lab.matches.match import MatchSpec
from cobot.lab.matches.report import report
from cobot.lab.matches.series import play_series

MAP = "de_dust"
IDLE_SECONDS = 120


def idle_us(folder: Path, *, bridge: bool) -> float:
    """The mean on an empty server, with no brain to be found."""
    built = game.build_for(folder)
    with game.server_copy(folder, [MAP]) as copy:
        cvars = {"cobot_brain": game.brain_address(copy)}
        program = game.install_plugins(copy, (), built.library if bridge else None, cvars=cvars)
        with Server(program, MAP, clock=built.clock) as server:
            server.advance(5 + IDLE_SECONDS)
            return float(np.mean(server.frame_costs()["cpu_ns"][5 * FRAMES_PER_SECOND :]) / 1000)


def main(folder: Path) -> None:
    knives = MatchSpec(folder, MAP, Cobot(), size=16, rounds=3, cvars={"cobot_weapon_mode": "knife"})
    figures = {
        "empty_server_us": idle_us(folder, bridge=False),
        "empty_server_with_bridge_us": idle_us(folder, bridge=True),
        "32_bots_with_knives_us": report(play_series([knives], jobs=1))["frame_us"],
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    typer.run(main)
