"""What baking costs, and whether every spawn reaches every objective.

    python benchmarks/bake.py MAP.bsp...

Times are CPU time with the code compiled. Memory is the process's peak so far, libraries included.
"""

import resource
import time
from pathlib import Path
from statistics import median

import numpy as np
import typer

from cobot.cli.output import JsonFlag, print_json
from cobot.world.atlas import Atlas
from cobot.world.bake.atlas_builder import bake
from cobot.world.navigation.navigator import Navigator

ROUTES = 200
LONGEST_BAKE_SECONDS = 15.0
MOST_MEGABYTES = 1024


def route_microseconds(atlas: Atlas) -> float:
    """The median for routes between random spots, each with its own danger."""
    navigator, rng, taken = Navigator(atlas), np.random.default_rng(0), []
    for start, goal in rng.integers(len(atlas.spot_node), size=(ROUTES, 2)):
        danger, (x, y, z) = rng.random(len(atlas.spot_node), np.float32), atlas.spot_pos[start].tolist()
        began = time.thread_time()
        navigator.route((x, y, z), atlas.spot_node[goal], 0.0, danger=danger)
        taken.append(time.thread_time() - began)
    return 1e6 * median(taken)


def measure(bsp: Path) -> dict[str, float]:
    data, began = bsp.read_bytes(), time.process_time()
    atlas = bake(data)
    seconds = time.process_time() - began
    return {
        "nodes": len(atlas.node_pos),
        "seconds": round(seconds, 2),
        "us_per_node": round(1e6 * seconds / len(atlas.node_pos)),
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10,
        "stored_kb": len(atlas.to_bytes()) >> 10,
        "route_us": round(route_microseconds(atlas)),
        "objectives": len(atlas.objectives),
        "unreachable": len(atlas.unreachable),
    }


def main(maps: list[Path], json: JsonFlag = False) -> None:
    bake(maps[0].read_bytes())
    rows = {bsp.stem: measure(bsp) for bsp in maps}
    if json:
        print_json(rows)
    else:
        print("map", *next(iter(rows.values())), sep="\t")
        for name, row in rows.items():
            print(name, *row.values(), sep="\t")
    missed = [
        name
        for name, row in rows.items()
        if row["unreachable"] or row["seconds"] > LONGEST_BAKE_SECONDS or row["peak_mb"] > MOST_MEGABYTES
    ]
    if missed:
        raise SystemExit(f"over a limit, or with an objective out of reach: {', '.join(missed)}")


if __name__ == "__main__":
    typer.run(main)
