"""Kills a brain with SIGKILL many times, and checks that a copy of the store's file has every saved round.

The brain is the real daemon and store, on a real socket. Its mind is a stub that counts one encounter and 200
cases in each round, so that a lost or half-saved round shows. Rounds end as fast as it answers them, so most
kills land in the middle of a save. Linux and macOS only.
"""

import argparse
import json
import os
import random
import shutil
import signal
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import NoReturn

from cobot.lab.playback.fake_bridge import FakeBridge
from cobot.service.bundled import DEFAULT
from cobot.service.daemon import Daemon
from cobot.service.daemon_setup import BrainSetup, Storage
from cobot.service.monitoring.logs import start_logging
from cobot.service.settings import Settings
from cobot.service.storage.store import Store
from cobot.social.society import Society
from cobot.wire.messages import Event, EventKind, Hello, Orders, Tick
from cobot.wire.recording import Recording

CASES = 200


class Counting:
    minds = ()

    def __init__(self, atlas: object, settings: object, society: Society, *rest: object) -> None:
        self.society = society

    def think(self, tick: Tick) -> Orders:
        self.society.character("Ash").traits.encounters += 1
        self.society.unsaved.add("Ash")
        for cell in range(CASES):
            self.society.pool.add(cell, 3)
        return Orders()


def play(store: Path, log: Path, atlas: bytes) -> NoReturn:
    try:
        start_logging(Settings(log_file=log))
        daemon = Daemon(brains=BrainSetup(make_brain=Counting, atlas=atlas), storage=Storage(Store(store)))
        with FakeBridge(daemon, Hello()) as server:
            while True:
                server.ask(Tick(seq=1, events=[Event(EventKind.ROUND_END)]))
    finally:
        os._exit(1)


def logged_rounds(log: Path) -> int:
    lines = log.read_text().split("\n")[:-1] if log.exists() else []
    return max((json.loads(line).get("rounds", 0) for line in lines), default=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kills", type=int, nargs="?", default=100)
    kills, rng, atlas = parser.parse_args().kills, random.Random(0), Recording(DEFAULT).header.atlas
    stored = lost = torn = mid_write = 0
    with tempfile.TemporaryDirectory() as scratch:
        store = Path(scratch, "store.sqlite")
        for number in range(kills):
            log, copy = Path(scratch, f"{number}.log"), Path(scratch, f"{number}.sqlite")
            if not (brain := os.fork()):
                play(store, log, atlas)
            while not logged_rounds(log):
                if os.waitpid(brain, os.WNOHANG)[0]:
                    raise SystemExit("the brain ended by itself")
                time.sleep(0.005)
            time.sleep(rng.uniform(0, 0.05))
            os.kill(brain, signal.SIGKILL)
            os.waitpid(brain, 0)
            mid_write += any(Path(scratch).glob("*.draft"))
            with closing(Store(shutil.copyfile(store, copy))) as opened:
                society = opened.load()
            promised, stored = stored + logged_rounds(log), society.character("Ash").traits.encounters
            lost += max(0, promised - stored)
            torn += set(society.pool.counts[:CASES, 3]) != {stored}
    figures = {"kills": kills, "during_a_write": mid_write, "rounds": stored, "lost": lost, "torn": torn}
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
