import subprocess
import sys
from pathlib import Path
from typing import get_args

import msgpack
import msgspec
import pytest

from cobot.wire import messages as wire
from cobot.wire.codec import BadMessage, VersionMismatch, decode_from_brain, decode_from_bridge, encode

PROTOCOL = Path(__file__).resolve().parents[2] / "protocol"
DECODERS = {
    **dict.fromkeys(get_args(wire.FromBridge), decode_from_bridge),
    **dict.fromkeys(get_args(wire.FromBrain), decode_from_brain),
}


@pytest.mark.parametrize("script", ["generate.py", "make_golden.py"])
def test_generated_files_follow_the_schema(script):
    subprocess.run([sys.executable, PROTOCOL / script, "--check"], check=True)


@pytest.mark.parametrize("kind", DECODERS)
def test_a_golden_message_survives_a_round_trip(kind):
    golden = (PROTOCOL / "golden" / f"{kind.__name__}.msgpack").read_bytes()
    message = DECODERS[kind](golden)
    assert type(message) is kind
    assert msgpack.unpackb(encode(message)) == msgpack.unpackb(golden)


@pytest.mark.parametrize("path", sorted(PROTOCOL.glob("golden/bad/*")), ids=lambda path: path.stem)
@pytest.mark.parametrize("decode", [decode_from_brain, decode_from_bridge])
def test_a_bad_golden_message_is_rejected(path, decode):
    with pytest.raises(BadMessage):
        decode(path.read_bytes())


def test_a_whole_number_is_taken_for_a_float():
    tick = msgspec.to_builtins(wire.Tick(time=2))
    assert decode_from_bridge(msgpack.packb([wire.VERSION, tick])).time == 2.0


def test_a_version_mismatch_names_both_versions_and_the_cure():
    with pytest.raises(VersionMismatch, match=rf"version 99 .* version {wire.VERSION}: upgrade the brain"):
        decode_from_bridge(msgpack.packb([99, {"any": "shape"}]))


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\x92\x01" + b"\x91" * 100_000,
        b"\x92\x01\x97\x01\x00\xa2\xff\xfe\x00\x00\x00\xc2",
        b"\x92\x01\xdd\xff\xff\xff\xff\x03",
        encode(wire.MapChunk(data=bytes(wire.MAX_MESSAGE_BYTES))),
    ],
    ids=["empty", "deep", "not utf-8", "endless list", "too large"],
)
def test_rubbish_is_rejected(data):
    with pytest.raises(BadMessage):
        decode_from_bridge(data)
