"""Tries maps on a real server.

    python benchmarks/maps.py play DIR MAP...     whether CO-Bot against CO-Bot fights there and gets about
    python benchmarks/maps.py start DIR MAP...    how long a brain with an empty cache keeps the bots waiting

Each prints one JSON object for each map.
"""

import json
import os
import re
import sys
import time
from collections import Counter
from pathlib import Path

import typer

from cobot.lab.host.server import Server
from cobot.lab.matches import game
from cobot.lab.matches.contestants import Cobot
from cobot.lab.matches.match import MatchSpec, play_match
from cobot.lab.matches.stuck_time import StuckMeter
from cobot.mind.events import Note
from cobot.service.maps.atlas_cache import AtlasCache
from cobot.wire.messages import Team, Tick
from cobot.world.bake.atlas_builder import bake
from cobot.world.bsp.reader import read_bsp
from cobot.world.rules import SIDES
from soak import Folder, brain

MOST_STUCK = 0.02
OBJECTIVES = {"Target_Bombed", "Bomb_Defused", "All_Hostages_Rescued", "VIP_Escaped", "Terrorists_Escaped"}
LONGEST_WAIT_SECONDS = 600.0

app = typer.Typer(add_completion=False, rich_markup_mode=None)


@app.command()
def play(folder: Folder, maps: list[str], rounds: int = 3, seed: int = 0) -> None:
    """Five a side, or as many as a side has spawn points. Stuck time is of both sides."""
    cache = AtlasCache()
    for name in maps:
        entry, bsp = cache.open_map(game.check_playable(folder, name, ()))
        if not cache.load(entry):
            cache.keep(entry, bake(bsp, entry.map_files))
        level, ticks = read_bsp(bsp), list[Tick]()
        t, ct = (min(5, len(level.all(kind))) for kind in ("info_player_deathmatch", "info_player_start"))
        spec = MatchSpec(
            folder, name, Cobot(), side=Team.CT, size=ct, their_size=t, rounds=rounds, seed=seed, journal=True
        )
        result = play_match(spec, observer=ticks.append)
        meters = {team: StuckMeter(team) for team in SIDES}
        happenings: list[Tick | Note] = [*ticks, *result.journal]
        for happening in sorted(happenings, key=lambda each: each.time):
            if isinstance(happening, Tick):
                for meter in meters.values():
                    meter.observe(happening)
            else:
                meters[happening.team].note(happening)
        travelling = sum(meter.travelling for meter in meters.values())
        stuck = sum(meter.stuck for meter in meters.values()) / travelling if travelling else 0.0
        kills, outcomes = sum(map(result.kills, SIDES)), Counter(each.outcome for each in result.rounds)
        passed = bool(kills or OBJECTIVES & outcomes.keys()) and stuck < MOST_STUCK
        figures = {"kills": kills, "stuck_share": round(stuck, 4), "outcomes": outcomes}
        print(json.dumps({"map": name, "passed": passed, **figures}), flush=True)


def baker_cpu_seconds(brain_pid: int) -> float:
    """Of all the brain's bakers so far, running or ended."""

    def times(pid: int | str) -> list[int]:
        return [
            int(field) for field in Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
        ]

    running = Path(f"/proc/{brain_pid}/task/{brain_pid}/children").read_text().split()
    return (sum(times(brain_pid)[2:]) + sum(sum(times(pid)[:2]) for pid in running)) / os.sysconf(
        "SC_CLK_TCK"
    )


def wait_for_baker(brain_pid: int) -> float:
    """Until it has warmed up. Returns the bakers' CPU time."""
    before = -1.0
    while (now := baker_cpu_seconds(brain_pid)) != before:
        before = now
        time.sleep(2)
    return now


@app.command()
def start(folder: Folder, maps: list[str], first: str = "de_dust2") -> None:
    """From the line that says that a map has started to the brain's welcome, in real time, with no map cycle.

    On a busy machine, go by `baker_cpu_seconds`. Set NUMBA_CACHE_DIR to an empty folder for a fresh install.
    """
    built = game.build_for(folder)
    with game.server_copy(folder, [first, *maps]) as copy:
        os.environ["COBOT_HOME"] = str(copy.with_name("home"))
        (copy / "cstrike/mapcycle.txt").unlink(missing_ok=True)
        link = {"cobot_brain": game.brain_address(copy), "cobot_quota": "4"}
        program = game.install_plugins(copy, (), built.library, cvars=link)
        with brain(copy) as serving, Server(program, first, clock=None) as server:
            print(f"the baker warmed up in {wait_for_baker(serving.pid):.1f} CPU seconds", file=sys.stderr)
            server.wait_for("connected to the brain", LONGEST_WAIT_SECONDS)
            server.send("log on")
            for name in maps:
                before = wait_for_baker(serving.pid)
                server.advance(0.1)
                server.send(f"changelevel {name}")
                server.wait_for(f'Started map "{re.escape(name)}"', LONGEST_WAIT_SECONDS)
                began = time.monotonic()
                server.wait_for("connected to the brain", LONGEST_WAIT_SECONDS)
                seconds, cpu = time.monotonic() - began, baker_cpu_seconds(serving.pid) - before
                figures = {"seconds": round(seconds, 2), "baker_cpu_seconds": round(cpu, 2)}
                print(json.dumps({"map": name, **figures}), flush=True)


if __name__ == "__main__":
    app()
