"""Leaves the bridge and the brain running on a real server, to find crashes and leaks.

    python benchmarks/soak.py long DIR     24 game hours, 200 map changes and a restless quota
    python benchmarks/soak.py kills DIR    in real time, with the brain killed 50 times

Each prints one JSON object, and exits with 1 if it missed its target.
"""

import itertools
import json
import random
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from cobot.lab.host.server import Server
from cobot.lab.matches import game
from cobot.service.maps.atlas_cache import AtlasCache

GROWTH_LIMIT_MB = 5.0
WARM_UP_SHARE = 0.1
CHURN_SECONDS = 40  # game time between changes of the quota
BRAIN_START_SECONDS = 180.0
MAPS = "de_dust,de_dust2,cs_italy,de_aztec"
EVENTS = {
    "rounds": '"Round_End"',
    "kills": '" killed "',
    "joins": "entered the game",
    "faults": "internal fault",
}

app = typer.Typer(add_completion=False, rich_markup_mode=None)
Folder = Annotated[Path, typer.Argument(help="A dedicated server's folder; it is left unchanged.")]


def memory_mb(pid: int) -> float:
    """The process's own pages. Mapped files are left out, since the system drops those as it likes."""
    status = Path(f"/proc/{pid}/status").read_text()
    return sum(map(int, re.findall(r"(?:RssAnon|VmSwap):\s+(\d+)", status))) / 1024


@contextmanager
def brain(copy: Path) -> Iterator[subprocess.Popen[bytes]]:
    """`cobot serve`, ready, with a store that lasts as long as the server's copy. It ends by SIGKILL."""
    config, log = copy.with_name("brain.toml"), copy.with_name("brain.log")
    config.write_text(
        f'bind = "{game.brain_address(copy)}"\nstore = "store.sqlite"\nlog_file = "brain.log"\n'
    )
    log.touch()
    starts = log.read_text().count('"ready"')
    command = [
        sys.executable,
        "-c",
        "from cobot.cli.main import main; main()",
        "serve",
        "--config",
        str(config),
    ]
    with subprocess.Popen(command) as process:
        try:
            deadline = time.monotonic() + BRAIN_START_SECONDS
            while log.read_text().count('"ready"') == starts:
                if process.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"the brain did not start: {log.read_text()[-500:]}")
                time.sleep(0.05)
            yield process
        finally:
            process.kill()


def brain_errors(copy: Path) -> list[str]:
    lines = copy.with_name("brain.log").read_text().splitlines()
    return [line for line in lines if json.loads(line).get("level") in ("error", "critical")]


def prepare(folder: Path, maps: list[str]) -> None:
    for name in maps:
        AtlasCache().prepare(game.check_playable(folder, name, ()))


def finish(passed: bool, **figures: object) -> None:
    print(json.dumps({"passed": passed, **figures}))
    raise typer.Exit(0 if passed else 1)


def churn(server: Server, seconds: int, bots: int, dice: random.Random) -> None:
    for done in range(0, seconds, CHURN_SECONDS):
        quota = f"cobot_quota {dice.randint(0, bots)}"
        server.send(dice.choice([quota, quota, quota, "cobot_kick", "cobot_add", "cobot_kill t"]))
        server.advance(min(CHURN_SECONDS, seconds - done))


def tour(server: Server, maps: list[str], changes: int) -> Iterator[str]:
    """Changes to each map in turn."""
    server.advance(2)
    server.send("log on")
    for name in itertools.islice(itertools.cycle(maps), changes):
        server.lines.clear()
        server.send(f"changelevel {name}")
        server.wait_for(f'Started map "{name}"')
        yield name


def growth_mb(held: list[float], maps: int) -> float:
    """The most that was held on any map, over what was held on that map as the warm-up ended."""
    warm_up = max(maps, round(len(held) * WARM_UP_SHARE))
    visits = [held[last_warm::maps] for last_warm in range(warm_up - maps, warm_up)]
    return round(max(max(each) - each[0] for each in visits), 2)


def bare_growth_mb(folder: Path, maps: list[str], changes: int, clock: Path) -> float:
    """What the same map changes cost a server with no bridge and no players."""
    held = []
    with (
        game.server_copy(folder, maps) as copy,
        Server(game.install_plugins(copy, (), None), maps[-1], clock=clock) as server,
    ):
        for _ in tour(server, maps, changes):
            server.advance(4)
            held.append(memory_mb(server.process.pid))
    return growth_mb(held, len(maps))


@app.command()
def long(
    folder: Folder, hours: float = 24.0, changes: int = 200, bots: int = 6, maps: str = MAPS, seed: int = 1
) -> None:
    """In lock-step, as fast as it will go; then the same map changes without CO-Bot, for comparison."""
    names, dice = maps.split(","), random.Random(seed)
    if changes <= len(names):
        raise typer.BadParameter("there must be more changes than maps")
    built = game.build_for(folder)
    prepare(folder, names)
    held: dict[str, list[float]] = {"server": [], "brain": []}
    events: Counter[str] = Counter()
    with game.server_copy(folder, names) as copy, brain(copy) as mind:
        link = {"cobot_brain": game.brain_address(copy), "cobot_lockstep": "1", "cobot_quota": str(bots)}
        program = game.install_plugins(copy, (), built.library, cvars=link)
        with Server(program, names[-1], clock=built.clock, seed=seed) as server:
            for change, name in enumerate(tour(server, names, changes), 1):
                server.send(f"cobot_seed {seed + change}")
                churn(server, round(hours * 3600 / changes), bots, dice)
                if mind.poll() is not None or any("[CO-Bot] lock-step:" in line for line in server.lines):
                    raise server.failure("lost its brain")
                events.update(event for line in server.lines for event in EVENTS if EVENTS[event] in line)
                held["server"].append(memory_mb(server.process.pid))
                held["brain"].append(memory_mb(mind.pid))
                print(change, name, *(f"{who} {mb[-1]:.1f} MB" for who, mb in held.items()), file=sys.stderr)
        errors = brain_errors(copy)
    growth = {who: growth_mb(mb, len(names)) for who, mb in held.items()}
    finish(
        max(growth.values()) <= GROWTH_LIMIT_MB and not (errors or events["faults"]) and events["kills"] > 0,
        game_hours=round(server.seconds / 3600, 2),
        map_changes=changes,
        events={event: events[event] for event in EVENTS},
        growth_mb=growth,
        bare_server_growth_mb=bare_growth_mb(folder, names, changes, built.clock),
        final_mb={who: round(mb[-1], 1) for who, mb in held.items()},
        brain_errors=len(errors),
        first_errors=errors[:3],
    )


@app.command()
def kills(folder: Folder, count: int = 50, bots: int = 6, map_name: str = "de_dust", seed: int = 1) -> None:
    """Each brain plays for a moment and gets SIGKILL. The server runs on all the while."""
    dice = random.Random(seed)
    built = game.build_for(folder)
    prepare(folder, [map_name])
    rejoins, held = [], []
    with game.server_copy(folder, [map_name]) as copy:
        link = {"cobot_brain": game.brain_address(copy), "cobot_quota": str(bots)}
        with Server(
            game.install_plugins(copy, (), built.library, cvars=link), map_name, clock=None
        ) as server:
            for kill in range(count):
                with brain(copy):
                    ready = time.monotonic()
                    server.wait_for("connected to the brain", seconds=30)
                    rejoins.append(time.monotonic() - ready)
                    server.advance(dice.uniform(0.5, 3))
                server.wait_for("play on without it", seconds=30)
                held.append(memory_mb(server.process.pid))
                print(f"{kill + 1}/{count} rejoined in {rejoins[-1]:.2f} s", file=sys.stderr)
            left = [line for line in server.lines if "disconnected" in line.lower()]
            errors = brain_errors(copy)
    growth = growth_mb(held, 1)
    finish(
        growth <= GROWTH_LIMIT_MB and not errors and not left,
        brain_kills=count,
        bots_lost=len(left),
        slowest_rejoin_seconds=round(max(rejoins), 2),
        server_growth_mb=growth,
        brain_errors=len(errors),
    )


if __name__ == "__main__":
    app()
