"""How quickly demos are read, in how much memory, and what becomes of damaged copies of them.

python benchmarks/demos.py DIR --fuzz 1000
"""

import resource
import tempfile
import time
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from cobot.lab.aiming.demos.true_state import DemoReader
from cobot.lab.aiming.duel_samples import duel_samples
from cobot.lab.aiming.hand_fitting import fit_hand
from cobot.support.errors import CobotError


def read(file: Path) -> DemoReader:
    """All that `cobot train aim` does with a demo before it learns."""
    demo = DemoReader(file)
    for player in duel_samples(demo.messages()).values():
        assert np.isfinite(np.hstack(player.samples)).all()
    fit_hand(demo.view_tracks)
    return demo


def main(
    folder: Path, fuzz: Annotated[int, typer.Option(help="How many damaged copies to read.")] = 0
) -> None:
    files = sorted(folder.glob("*.dem"))
    read(min(files, key=lambda file: file.stat().st_size))  # compiles the loops
    start = time.process_time()
    demos = [read(file) for file in files]
    rate = sum(file.stat().st_size for file in files) / 1e6 / (time.process_time() - start)
    errors = [error for demo in demos for error in demo.kill_errors]
    print(
        f"{len(demos)} demos, {sum(demo.seconds for demo in demos):.0f} s of play, at {rate:.0f} MB a second"
    )
    print(f"At {len(errors)} kills, the killer's yaw is a median {np.median(errors):.2f} degrees off")

    rng, refused, slowest = np.random.default_rng(0), 0, 0.0
    with tempfile.TemporaryDirectory() as scratch:
        for _ in range(fuzz):
            data = np.fromfile(files[rng.integers(len(files))], np.uint8)
            places = rng.choice(np.flatnonzero(data), 1 << rng.integers(7))
            data[places] = rng.integers(256, size=len(places))
            data.tofile(copy := Path(scratch, "damaged.dem"))
            start = time.process_time()
            try:
                read(copy)
            except CobotError:
                refused += 1
            slowest = max(slowest, time.process_time() - start)
    if fuzz:
        print(f"Of {fuzz} damaged copies, {refused} were refused; the slowest took {slowest:.2f} s")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")


if __name__ == "__main__":
    typer.run(main)
