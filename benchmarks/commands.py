"""CPU time and peak memory of each command and of the Python API, on small and large inputs. For Linux.

    python benchmarks/commands.py SERVER_DIR [--map NAME] [--only WORD...] [--keep DIR]

Each row is a fresh process, start-up included, with the processes that it starts. Nothing of CO-Bot is
imported at the top here, since a child's peak memory begins at its parent's.
"""

import argparse
import importlib
import json
import os
import pkgutil
import random
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ENCOUNTERS, CHARACTERS, HUMANS = 1_000_000, 32, 2_000
SERVE = "cobot serve --bind tcp://127.0.0.1:* --config "
UNSET = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER", "PYTHONDONTWRITEBYTECODE")  # no browser opens
MATCH = "cobot match --matches 1 --jobs 1 "


def import_everything() -> None:
    """Leaves the bytecode that pip writes when it installs."""
    for module in pkgutil.walk_packages(importlib.import_module("cobot").__path__, "cobot."):
        if (
            module.name != "cobot.social.diagrams.influence_diagram"
        ):  # pgmpy is slow to load, and no row needs it
            importlib.import_module(module.name)
    for name in ("matplotlib.figure", "matplotlib.backends.backend_agg", "rich.progress", "uvicorn"):
        importlib.import_module(name)


def fill_store(name: str) -> None:
    """Cases fall evenly on all cells, which makes a larger store than play does."""
    import numpy as np

    from cobot.service.storage.store import Store
    from cobot.social.diagrams.cells import CELLS, GROUP, OWN
    from cobot.social.trust.records import TrustRecord

    rng, store = np.random.default_rng(0), Store(Path(f"{name}.db"))
    society = store.load()
    bots = [society.character(f"Bot {number}") for number in range(CHARACTERS)]
    shares = [(bot.cases, GROUP.size + OWN.size, 6 * ENCOUNTERS // CHARACTERS) for bot in bots]
    for cases, cells, count in [(society.pool, CELLS, 5 * ENCOUNTERS), *shares]:
        for entry, times in enumerate(np.bincount(rng.integers(4 * cells, size=count)).tolist()):
            if times:
                cases.add(*divmod(entry, 4), times)
    keys = [bot.key for bot in bots] + [society.human_key(str(number)) for number in range(HUMANS)]
    for bot in bots:
        bot.traits.trust_records = {key: TrustRecord(rng.uniform(0, 4)) for key in keys if key != bot.key}
    store.save(society)
    store.close()


def copy_server(server: str) -> None:
    from cobot.lab.host import folder

    shutil.rmtree("copy", ignore_errors=True)
    folder.copy_server(Path(server), Path("copy"), ["de_dust"])


def write_scenario(name: str, bots: str, encounters: str) -> None:
    rng, size = random.Random(0), int(bots)
    lists = [
        [[round(rng.uniform(-90, 90), 2) for _ in range(2**size)] for _ in range(size)] for _ in range(50)
    ]
    exchanges = [{"own": rng.choice(lists)} for _ in range(int(encounters))]
    Path(name).write_text(json.dumps({"bots": [{}] * size, "encounters": exchanges}), encoding="utf-8")


def step_environment(map_name: str, size: str, steps: str) -> None:
    import cobot

    with cobot.parallel_env(map_name, size=int(size)) as env:
        env.reset(seed=0)
        for step in range(int(steps)):
            goals = range(step // 10, step // 10 + len(env.agents))
            env.step(
                {name: (0, n % len(env.destinations)) for name, n in zip(env.agents, goals, strict=True)}
            )
            if not env.agents:
                env.reset()


def scrub(line: str) -> None:
    """Fetches every part of the game, in random order, from the radar whose address is in the line."""
    url = next(word for word in line.split() if word.startswith("http"))
    with urllib.request.urlopen(f"{url}games") as answer:
        game = json.load(answer)[0]
    parts = range(game["frames"] // game["part_frames"])
    for part in random.Random(0).sample(parts, len(parts)):
        with urllib.request.urlopen(f"{url}games/{game['id']}/frames/{part}") as answer:
            answer.read()


class Row(NamedTuple):
    label: str
    command: str
    """Its first word is `cobot`, `python` or a function above. It runs in the scratch folder."""
    until: str | None = None
    """A pattern in its output, at which it is interrupted."""
    then: Callable[[str], None] = lambda line: None
    cold: bool = False
    """Whether nothing has been compiled yet."""
    homeless: bool = False
    """Whether it gets an empty COBOT_HOME. The others share your caches of atlases and bridges."""


def rows(server: Path, map_name: str) -> list[Row]:
    """Those with no label only make inputs, or compile."""
    maps = server / "cstrike" / "maps"
    played, largest = maps / f"{map_name}.bsp", max(maps.glob("de_*.bsp"), key=lambda bsp: bsp.stat().st_size)
    bsp, large_bsp, mesh = (shlex.quote(str(it)) for it in (played, largest, largest.with_suffix(".nav")))
    real = f"{MATCH}--server {shlex.quote(str(server))} --map {map_name} "
    table = [
        Row("", "import_everything"),
        Row("", "cobot demo --rounds 1"),
        Row("`--help`", "cobot --help"),
        Row("`import cobot`", "python -c 'import cobot'"),
        Row("`demo` until its first negotiation, first run", "cobot demo", "Agreed: ", cold=True),
        Row("`demo` until its first negotiation", "cobot demo", "Agreed: "),
        Row("`demo`", "cobot demo"),
        Row("`replay --check`, the bundled recording", "cobot replay --check"),
        Row(f"`map build`, {map_name}, first run", f"cobot map build {bsp}", cold=True),
        Row("", f"cobot map build {bsp}"),
        Row(f"`map build`, {largest.stem}", f"cobot map build {large_bsp} --out large.atlas"),
        Row("`map info`, the same once baked", f"cobot map info {large_bsp}"),
        Row("`map show`, the same", f"cobot map show {large_bsp}"),
        Row("`map import`, its `.nav`", f"cobot map import {mesh}", homeless=True),
        Row("`experiment honest` in the sandbox, 10 rounds", "cobot experiment honest --rounds 10"),
        Row("`match` in the sandbox, 3 rounds", f"{MATCH}--sandbox --rounds 3"),
        Row(
            f"The same on {largest.stem}, 32 bots", f"{MATCH}--sandbox --rounds 3 --size 16 --map large.atlas"
        ),
        Row("`parallel_env`, one step", "step_environment de_dust 5 1"),
        Row(
            f"`parallel_env` on {largest.stem}, 32 agents, 5,000 steps",
            "step_environment large.atlas 16 5000",
        ),
        Row("", f"{real}--rounds 1 --size 1"),
    ]
    for rounds, size in ((3, 5), (30, 5), (3, 16)):
        game, folder = f"{rounds} rounds of {2 * size} bots", f"games-{rounds}-{size}"
        table += [
            Row(f"`match --record`, {game}", f"{real}--rounds {rounds} --size {size} --record {folder}"),
            Row(f"`replay --check`, {game}", f"cobot replay --check {folder}/*.cobot"),
            Row(
                f"`replay --radar`, {game}", f"cobot replay --radar {folder}/*.cobot", "radar stays at", scrub
            ),
            Row(f"`audit`, {game}", f"cobot audit {folder}/*.cobot --bsp {bsp}"),
            Row(f"`export`, {game}", f"cobot export {folder} --force"),
        ]
    return [
        *table,
        Row(
            "`read_tables`, 3 rounds of 10 bots", "python -c 'import cobot; cobot.read_tables(\"games-3-5\")'"
        ),
        Row("", f"{real}--rounds 3 --as cobot:roles=random,social.menu=thesis --record thesis"),
        Row("`train roles`, 3 rounds of 10 bots", "cobot train roles thesis"),
        Row("`train detector`, 30 rounds of 10 bots", "cobot train detector games-30-5 --test games-3-5"),
        Row("`train aim`, 3 rounds of 32 bots", "cobot train aim games-3-16"),
        Row(
            "`tune` in the sandbox, the smallest run",
            "cobot tune --population 2 --generations 1 --rounds 2 --trial 4 --jobs 1",
        ),
        Row("`keygen`", "cobot keygen --keys keys"),
        Row("", f"copy_server {shlex.quote(str(server))}"),
        Row("`install`, with the bridge built", "cobot install copy"),
        Row("`uninstall`", "cobot uninstall copy"),
        Row("", "fill_store large"),
        Row("`serve` until ready, new store", SERVE + "new.toml", "ready"),
        Row("`serve` until ready, large store", SERVE + "large.toml", "ready"),
        Row("`store show`, large store", "cobot store show --store large.db"),
        Row("`store backup`, large store", "cobot store backup copy.db --store large.db"),
        Row("`store export`, large store", "cobot store export cases.json --store large.db"),
        Row("`store merge` of that export", "cobot store merge cases.json --store other.db"),
        Row("`demo --record`, large store", "cobot demo --store large.db --record learned"),
        Row("", "write_scenario small.json 3 1"),
        Row("", "write_scenario large.json 8 1000"),
        Row("`negotiate`, 3 bots once", "cobot negotiate small.json"),
        Row("`negotiate --json`, 8 bots 1,000 times", "cobot negotiate large.json --json"),
    ]


def measure(row: Row, folder: Path) -> tuple[float, float]:
    """CPU seconds, and megabytes at the peak of the largest process."""
    words = [str(max(folder.glob(word))) if "*.cobot" in word else word for word in shlex.split(row.command)]
    launchers = {"cobot": ["-c", "from cobot.cli.main import main; main()"], "python": []}
    call = f"import runpy, sys; runpy.run_path({__file__!r})[{words[0]!r}](*sys.argv[1:])"
    command = [sys.executable, "-u", *launchers.get(words[0], ["-c", call]), *words[1:]]
    env = {name: value for name, value in os.environ.items() if name not in UNSET}
    env["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")
    with tempfile.TemporaryDirectory() as empty:
        env |= {"NUMBA_CACHE_DIR": empty} if row.cold else {}
        env |= {"COBOT_HOME": empty} if row.homeless else {}
        output = subprocess.PIPE
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=subprocess.STDOUT)
        line, reached = "", False
        for line in map(bytes.decode, process.stdout or ()):
            if row.until and not reached and (reached := bool(re.search(row.until, line))):
                row.then(line)
                process.send_signal(signal.SIGINT)
        _, status, usage = os.wait4(process.pid, 0)
    if not reached if row.until else status:
        sys.exit(f"{row.command} failed: {line[:500]}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("server", type=Path, help="a server folder with de_dust, and .nav files")
    parser.add_argument("--map", default="de_aztec", help="a bomb map with 16 spawn points a side")
    parser.add_argument("--only", nargs="+", default=[""], help="run the commands with one of these words")
    parser.add_argument("--keep", type=Path, help="leave the inputs here, for a later run with --only")
    options = parser.parse_args()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # or a background job's children would ignore it
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        for name in ("new", "large"):
            (folder / f"{name}.toml").write_text(f'store = "{name}.db"', encoding="utf-8")
        for name in ("cases.json", "copy.db"):
            (folder / name).unlink(missing_ok=True)
        print("| Command | CPU seconds | Peak MB |\n|---|---|---|")
        for row in rows(options.server.resolve(), options.map):
            if any(word in row.command for word in options.only):
                seconds, megabytes = measure(row, folder)
                if row.label:
                    print(f"| {row.label} | {seconds:.2f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
