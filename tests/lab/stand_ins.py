"""What the match tests run in other processes, which must be able to import it."""

import os
import tempfile
import time

from cobot.support.errors import CobotError
from cobot.wire.messages import Orders


def work(ending, trace, progress):
    """Leaves a trace of its process and temporary folder, then ends as told."""
    trace.write_text(f"{os.getpid()} {tempfile.mkdtemp()}")
    progress(3)
    match ending:
        case "fails":
            raise CobotError("the server stopped")
        case "dies":
            os._exit(0)
        case "hangs":
            time.sleep(600)
    return ending


def work_twice(trace, progress):
    """Never ends the first time, and leaves the name of its temporary folder."""
    if trace.exists():
        progress(4)
        return "again"
    trace.write_text(tempfile.mkdtemp())
    while True:
        progress(3)
        time.sleep(0.05)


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
