"""The bridge's codec against the golden messages, and against damaged ones."""

import os
import subprocess
from pathlib import Path

import pytest

from bridge.fakes import sanitizer_options

GOLDEN = Path(__file__).parents[2] / "protocol" / "golden"
FROM_BRIDGE = ["Hello", "MapChunk", "Tick", "Truth", "Goodbye"]
FROM_BRAIN = ["NeedMap", "Welcome", "Orders", "Rejoin", "Refusal"]
FUZZED = int(os.environ.get("COBOT_FUZZ_MESSAGES", "10000"))


def tool(build, *arguments):
    done = subprocess.run([build / "codec_tool", *arguments], capture_output=True, env=sanitizer_options())
    assert done.stderr == b""
    return done


@pytest.mark.parametrize("name", FROM_BRIDGE + FROM_BRAIN)
def test_a_golden_message_comes_back_byte_for_byte(build, name):
    file = GOLDEN / f"{name}.msgpack"
    assert tool(build, "encode" if name in FROM_BRIDGE else "decode", file).stdout == file.read_bytes()


@pytest.mark.parametrize("file", sorted(GOLDEN.glob("bad/*.msgpack")), ids=lambda file: file.stem)
def test_a_bad_message_is_refused(build, file):
    assert tool(build, "decode", file).returncode == 3


def test_fuzzed_messages_are_refused_or_valid(build):
    seeds = [GOLDEN / f"{name}.msgpack" for name in [*FROM_BRAIN, *["Orders"] * 5]]
    accepted = int(tool(build, "fuzz", str(FUZZED), *seeds).stdout)
    assert FUZZED / 100 < accepted < FUZZED / 2
