"""One `cobot serve` on one core, fed by many servers that each play a recording in real time. Linux only.

Latency is from sending a tick to receiving its orders, so it includes waiting behind other servers.
"""

import argparse
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import zmq
from msgspec.structs import replace
from numpy.typing import NDArray

from cobot.service.bundled import DEFAULT
from cobot.service.maps.atlas_cache import AtlasCache
from cobot.service.monitoring.timings import summarise
from cobot.wire.codec import decode_from_brain, encode
from cobot.wire.messages import Goodbye, Orders, Welcome
from cobot.wire.recording import Recording
from cobot.wire.transport import BridgeSocket

TICKS_A_MAP = 300
STAGGER_SECONDS = 1.013  # between servers' starts, so that neither their rounds nor their ticks coincide


@dataclass
class Server:
    socket: zmq.Socket[bytes]
    unanswered: deque[tuple[int, float]] = field(default_factory=deque)  # seq, and when it was sent


def feed(address: str, recording: Recording, count: int, seconds: float) -> list[float]:
    """Each tick's latency in milliseconds, from the time when all servers are playing."""
    ticks = list(recording.ticks())
    latencies: list[float] = []
    with ExitStack() as stack:
        context, poller = stack.enter_context(zmq.Context()), zmq.Poller()
        servers = [Server(stack.enter_context(context.socket(zmq.DEALER))) for _ in range(count)]
        for seed, server in enumerate(servers):
            server.socket.linger = 0
            server.socket.connect(address)
            server.socket.send(encode(replace(recording.header.hello, seed=seed, lockstep=False)))
            assert isinstance(decode_from_brain(server.socket.recv()), Welcome)
            poller.register(server.socket, zmq.POLLIN)
        all_playing = count * STAGGER_SECONDS
        plan = sorted(
            (due, number, tick.seq, encode(tick))
            for number in range(count)
            for tick in ticks
            if (due := tick.time - ticks[0].time + number * STAGGER_SECONDS) < all_playing + seconds
        )
        by_socket = {server.socket: server for server in servers}
        began = time.perf_counter()
        for due, number, seq, message in plan:
            while (wait := began + due - time.perf_counter()) > 0:
                for socket, _ in poller.poll(int(wait * 1000) + 1):
                    orders, waiting = decode_from_brain(socket.recv()), by_socket[socket].unanswered
                    assert isinstance(orders, Orders), orders
                    while waiting and waiting[0][0] <= orders.seq:
                        if (sent := waiting.popleft()[1]) > began + all_playing:
                            latencies.append((time.perf_counter() - sent) * 1000)
            servers[number].unanswered.append((seq, time.perf_counter()))
            servers[number].socket.send(message)
    return latencies


def memory_mb(pid: int, figure: str) -> float:
    return int(re.findall(rf"{figure}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


def change_maps(address: str, recording: Recording, count: int) -> list[float]:
    """Plays the recording's opening so many times, each as a new map. Gives each join's milliseconds."""
    ticks, joins = list(itertools.islice(recording.ticks(), TICKS_A_MAP)), []
    with BridgeSocket(address) as link:
        for epoch in range(count):
            began = time.perf_counter()
            link.send(replace(recording.header.hello, epoch=epoch, seed=epoch, lockstep=True))
            assert link.receive(60) == Welcome(epoch)
            joins.append((time.perf_counter() - began) * 1000)
            for tick in ticks:
                link.send(replace(tick, epoch=epoch))
                assert isinstance(link.receive(60), Orders)
        link.send(Goodbye(count - 1))
    return joins


def scheduled_seconds(pid: int) -> NDArray[np.float64]:
    """How long the tick's thread has run, and how long other programs have kept it from its core."""
    return np.array([int(ns) / 1e9 for ns in Path(f"/proc/{pid}/schedstat").read_text().split()[:2]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=DEFAULT)
    parser.add_argument("--servers", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=70)
    options = parser.parse_args()
    recording = Recording(options.file)
    hello = recording.header.hello
    with tempfile.TemporaryDirectory() as home:
        os.environ["COBOT_HOME"] = home
        entry = AtlasCache().entry_for(hello.map, hello.map_crc, hello.map_bytes)
        entry.path.parent.mkdir()
        entry.path.write_bytes(recording.header.atlas)
        command = [str(Path(sys.executable).with_name("cobot")), "serve", "--bind", "tcp://127.0.0.1:*"]
        core = ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0)))]
        with subprocess.Popen([*core, *command], stderr=subprocess.PIPE, text=True) as brain:
            try:
                assert brain.stderr
                address = next(
                    found[1] for line in brain.stderr if (found := re.search(r"address='(.*)'", line))
                )
                threading.Thread(target=brain.stderr.read).start()  # a full pipe would stop the brain
                change_maps(address, recording, 10)
                before = memory_mb(brain.pid, "VmRSS")
                joins = change_maps(address, recording, 90)
                growth = memory_mb(brain.pid, "VmRSS") - before
                used, began = scheduled_seconds(brain.pid), time.perf_counter()
                latencies = feed(address, recording, options.servers, options.seconds)
                running, kept_off = (scheduled_seconds(brain.pid) - used) / (time.perf_counter() - began)
                peak = memory_mb(brain.pid, "VmHWM")
            finally:
                brain.terminate()
    result = {
        "servers": options.servers,
        "bots_each": max(sum(len(view.bodies) for view in tick.views) for tick in recording.ticks()),
        "ticks": len(latencies),
        "latency_ms": summarise(latencies),
        "core_share": round(running, 3),
        "kept_off_core_share": round(kept_off, 3),
        "peak_mb": round(peak),
        "map_change_ms": summarise(joins),
        "growth_mb_over_90_maps": round(growth, 1),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
