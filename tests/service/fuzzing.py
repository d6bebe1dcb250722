"""Fuzzes the brain's decoder. For more than the tests run: `python tests/service/fuzzing.py 1000000`."""

import math
import random
import sys
from collections import Counter
from pathlib import Path

import msgpack

from cobot.wire.codec import BadMessage, decode_from_bridge, encode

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


if __name__ == "__main__":
    print(dict(fuzz_decoder(int(sys.argv[1]))))
