"""What a live radar adds to a tick: off, unwatched, watched, and with a browser that has stopped reading.

Times are the processor's, on the tick's thread. `tick_ms` ends when the orders leave. `whole_ms` also holds
the drawing that follows, and the reading of the recording.
"""

import contextlib
import json
import socket
import time
import urllib.request
from urllib.parse import urlsplit

from cobot.lab.playback.replay import daemon_for, exchanges
from cobot.service.bundled import DEFAULT
from cobot.service.daemon_setup import Hooks
from cobot.service.monitoring.timings import summarise
from cobot.service.radar.server import Radar
from cobot.service.serving import tune_garbage_collector
from cobot.wire.recording import Recording

TICKS_BETWEEN_REQUESTS = 20  # enough to keep the game watched


def measure(mode: str) -> dict[str, object]:
    recording, whole_ms = Recording(DEFAULT), []
    with contextlib.ExitStack() as stack:
        radar = None if mode == "off" else stack.enter_context(Radar(live=True))
        daemon = daemon_for(
            recording, Hooks(make_spectator=radar.new_feed if radar else None, timer=time.thread_time)
        )
        ticks = exchanges(recording, stack.enter_context(daemon))
        began = time.thread_time()
        for number, _ in enumerate(ticks):
            whole_ms.append(1000 * (time.thread_time() - began))
            if radar and mode != "unwatched" and number % TICKS_BETWEEN_REQUESTS == 0:
                with urllib.request.urlopen(radar.url + "games") as answer:
                    game = json.load(answer)[0]["id"]
                urllib.request.urlopen(f"{radar.url}games/{game}/frames/0").close()
                if mode == "stalled" and number == 0:
                    stalled = stack.enter_context(
                        socket.create_connection(("127.0.0.1", urlsplit(radar.url).port))
                    )
                    stalled.sendall(
                        f"GET /games/{game}/chart HTTP/1.1\r\nHost: localhost\r\n\r\n".encode() * 100
                    )
            began = time.thread_time()
        return {
            "mode": mode,
            "tick_ms": summarise(daemon.timings.values()),
            "whole_ms": summarise(whole_ms[1:]),
        }


if __name__ == "__main__":
    measure("off")  # loads what is compiled
    tune_garbage_collector()
    for mode in ("off", "unwatched", "watched", "stalled"):
        print(json.dumps(measure(mode)))
