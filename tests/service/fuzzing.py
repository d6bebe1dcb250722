"""Fuzzes the brain's end. For more than the tests run: `python tests/service/fuzzing.py 1000000`."""

import contextlib
import itertools
import math
import random
import sys
from collections import Counter
from pathlib import Path

import msgpack
from msgspec.structs import replace

from cobot.lab.playback.replay import daemon_for
from cobot.service.bundled import DEFAULT
from cobot.service.settings import Limits
from cobot.wire.codec import BadMessage, decode_from_bridge, encode
from cobot.wire.messages import Tick
from cobot.wire.recording import Recording
from cobot.wire.transport import BridgeSocket

GOLDEN = Path(__file__).resolve().parents[2] / "protocol" / "golden"
ODD_VALUES = [
    *(None, True, 0, 1, 2, -1, 31, 32, 33, 2**31 - 1, 2**32 - 1, 2**64 - 1, -(2**63)),
    *(0.0, 65536.0, -65536.0, 1e9, -1e9, 1e300, math.nan, math.inf),
    *("", "../../x", "\x1b[2J%s\n\0", "я" * 128, b"", b"\xff", [], [[]], [0] * 600, {}, {"a": 1}),
]


def spoil_bytes(data, dice):
    data = bytearray(data)
    for _ in range(dice.randint(1, 4)):
        at = dice.randrange(len(data) + 1)
        data[at : at + dice.choice((0, 1, 1, 1, 4, 1000))] = dice.randbytes(dice.choice((0, 1, 1, 1, 5)))
    return bytes(data)


def spoil_field(data, dice):
    """Still msgpack, so that it gets past the parser to the checks, and often past those."""
    envelope = msgpack.unpackb(data)
    parent, index = envelope, 1
    while isinstance(parent[index], list) and parent[index] and dice.random() < 0.95:
        parent, index = parent[index], dice.randrange(len(parent[index]))
    parent[index] = dice.choice(ODD_VALUES)
    return msgpack.packb(envelope)


def fuzz_decoder(count, seed=0):
    """Whatever is accepted must encode again to something that is, or a recording could not hold it."""
    dice, verdicts = random.Random(seed), Counter()
    samples = [(GOLDEN / f"{name}.msgpack").read_bytes() for name in ("Hello", "MapChunk", "Tick", "Truth")]
    for _ in range(count):
        try:
            message = decode_from_bridge(dice.choice((spoil_bytes, spoil_field))(dice.choice(samples), dice))
        except BadMessage:
            verdicts["rejected"] += 1
            continue
        assert decode_from_bridge(encode(message)) == message
        verdicts["accepted"] += 1
    return verdicts


def fuzz_daemon(count, seed=0):
    """Real ticks, one in five spoiled, to the real mind. Its compiled code must not end the process."""
    dice, answers, recording = random.Random(seed), Counter(), Recording(DEFAULT)
    hello = replace(recording.header.hello, lockstep=True)
    ticks = list(recording.ticks())
    limits = Limits(joins_per_second=10**6)
    with (
        daemon_for(recording, fail_fast=False, limits=limits) as daemon,
        BridgeSocket(daemon.address) as link,
    ):

        def ask(message):
            link.send(message)
            daemon.poll(60)
            return type(link.receive(60)).__name__

        answer = "Rejoin"
        for tick in itertools.islice(itertools.cycle(ticks), count):
            if answer == "Rejoin":
                assert ask(hello) == "Welcome"
                tick = replace(tick, players=next(each.players for each in reversed(ticks) if each.players))
            if dice.random() < 0.2:
                with contextlib.suppress(BadMessage):
                    spoiled = decode_from_bridge(spoil_field(encode(tick), dice))
                    tick = spoiled if isinstance(spoiled, Tick) else tick
            answer = ask(tick)
            answers[answer] += 1
    return answers


if __name__ == "__main__":
    print("decoder:", dict(fuzz_decoder(int(sys.argv[1]))))
    print("daemon:", dict(fuzz_daemon(int(sys.argv[1]) // 20)))
