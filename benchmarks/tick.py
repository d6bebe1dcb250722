"""The brain's time for a tick (decoding, thinking, encoding) on recordings, by default the bundled ones."""

import argparse
import time
from pathlib import Path

from cobot.lab.playback.replay import daemon_for, exchanges
from cobot.mind.settings import TeamSettings
from cobot.service.bundled import bundled
from cobot.service.daemon_setup import Hooks
from cobot.service.monitoring.timings import summarise
from cobot.service.serving import tune_garbage_collector, warm_up
from cobot.wire.recording import Recording


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=bundled())
    parser.add_argument("--cpu", action="store_true", help="count processor time, as on a busy machine")
    options = parser.parse_args()
    warm_up(TeamSettings())
    tune_garbage_collector()
    print("| Recording | Bots | Ticks | Mean ms | p50 | p99 | Worst |\n|---|---|---|---|---|---|---|")
    for path in options.files:
        recording = Recording(path)
        with daemon_for(
            recording, Hooks(timer=time.thread_time if options.cpu else time.perf_counter)
        ) as daemon:
            bots = max(
                sum(len(view.bodies) for view in tick.views) for tick, *_ in exchanges(recording, daemon)
            )
            ms = daemon.timings.values()
        figures = " | ".join(f"{figure:.2f}" for figure in (*summarise(ms).values(), ms.max()))
        print(f"| {path.stem} | {bots} | {len(ms)} | {figures} |")


if __name__ == "__main__":
    main()
