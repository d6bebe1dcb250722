"""What the match tests run in other processes, which must be able to import it."""

import os
import tempfile
import time
from pathlib import Path

from cobot.errors import CobotError
from cobot.wire.messages import Orders


def play(spec, programs, progress):
    """Plays no match, and ends as the map's name says."""
    Path(programs, f"{spec.seed}.txt").write_text(f"{os.getpid()} {tempfile.mkdtemp()}")
    progress(spec.rounds)
    match spec.map:
        case "fails":
            raise CobotError("the server stopped")
        case "dies":
            os._exit(0)
        case "hangs":
            time.sleep(600)
    return spec


class IdleBrain:
    def __init__(self, *_):
        pass

    def think(self, tick):
        return Orders(tick.epoch, tick.seq, [], [])


class CrashingBrain(IdleBrain):
    def think(self, tick):
        if tick.time > 10:
            raise ZeroDivisionError("on purpose")
        return super().think(tick)
