"""Time and peak memory of a replay, on the bundled recording and on one ten times as long."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from cobot.service.bundled import DEFAULT
from cobot.wire.codec import encode
from cobot.wire.recording import Kind, Recorder, Recording

SET_UP = "import sys, pathlib, cobot.lab.playback.replay as lab; path = pathlib.Path(sys.argv[1])"
JOBS = {
    "update": "lab.write_expected(path)",
    "check": "assert not lab.replay(path).mismatches",
    "radar": "from cobot.service.radar.station import Radar; lab.replay(path, watch=Radar(live=False).watch)",
}


def lengthen(target: Path, times: int) -> None:
    """The same rounds over again, with the clock and the rounds' numbers running on."""
    recording, seconds, rounds = Recording(DEFAULT), 0.0, 0
    with Recorder(target, recording.header) as recorder:
        for _ in range(times):
            for tick in recording.ticks():
                tick.time += seconds
                tick.game.round += rounds
                for sighting in (each for view in tick.views for each in view.sightings):
                    sighting.time += seconds
                recorder.write(Kind.TICK, encode(tick))
            seconds, rounds = tick.time, tick.game.round + 1


def measure(job: str, path: Path) -> dict[str, float]:
    _, status, usage = os.wait4(subprocess.Popen([sys.executable, "-c", f"{SET_UP}; {job}", path]).pid, 0)
    if status:
        sys.exit(f"failed: {job}")
    return {
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "peak_mb": round(usage.ru_maxrss / 1024, 1),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for times in (1, 10):
            lengthen(path := Path(folder, f"{times}.cobot"), times)
            print(json.dumps({"times": times} | {name: measure(job, path) for name, job in JOBS.items()}))
