"""The outer layer of a demo: a header, then frames, then a directory that we do not need.

Numbers are little-endian. The file is read one frame at a time, so its size does not matter to memory.
"""

import math
import os
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

SUFFIX = ".dem"
MAX_BYTES = 512 << 20  # about two hours at 100 frames a second
MAX_FRAME_BYTES = 1 << 17  # the engine's own buffer holds half of this
DEMO_VERSION, PROTOCOL = 5, 48
GAMES = (b"cstrike", b"czero")

MAGIC = b"HLDEMO\0\0"
HEADER = struct.Struct("<8sii260x260s4xi")  # magic, version, protocol, game folder, the directory's offset
FRAME_START = struct.Struct("<Bf4x")  # kind, time
# The eye, the client's clock, velocity, pitch and yaw, recoil, and the interpolation delay in milliseconds;
# then the number of the packet, and the length of its messages.
NETWORK_STATE = struct.Struct("<4x3f52xf20x3f28x2f24x2f64xh198xi24xi")
LOADING, PLAYING, EVENT, SOUND, BUFFER = 0, 1, 6, 8, 9
EVENT_BODY = struct.Struct("<4xi8xi64x")  # the event's index, and the entity
SKIPPED_BYTES = {2: 0, 3: 64, 4: 32, 5: 0, 7: 8}  # by the frame's kind
_LENGTH = struct.Struct("<i")
_LARGEST_NUMBER = 1e7


class UnreadableError(Exception):
    """Its text goes on from the file's name, as in "is cut short"."""


class NetworkFrame(NamedTuple):
    """What the recording player's client drew in one frame, and the packet that it got from the server."""

    time: float  # since the recording began
    server_time: float  # as the client reckons it
    eye: tuple[float, float, float]
    velocity: tuple[float, float, float]
    view: tuple[float, float]  # pitch and yaw, without recoil
    recoil: tuple[float, float]
    interpolation: float  # other players are drawn as they were this many seconds ago
    sequence: int
    messages: bytes


class EventFrame(NamedTuple):
    """An effect that the client played without waiting for the server, such as its own player's shot."""

    event: int
    entity: int


def frames(path: Path) -> Iterator[NetworkFrame | EventFrame]:
    if not path.is_file():
        raise UnreadableError("is not a file")
    with path.open("rb") as file:
        yield from _frames(file)


def _frames(file: BinaryIO) -> Iterator[NetworkFrame | EventFrame]:
    end, offset = _directory_offset(file), HEADER.size

    def take(count: int) -> bytes:
        nonlocal offset
        offset += count
        if not 0 <= count <= MAX_FRAME_BYTES or offset > end or len(data := file.read(count)) < count:
            raise UnreadableError(f"is damaged: a frame at byte {offset - count} has an impossible length")
        return data

    while offset < end:
        kind, time = FRAME_START.unpack(take(FRAME_START.size))
        if kind in SKIPPED_BYTES:
            take(SKIPPED_BYTES[kind])
        elif kind in (LOADING, PLAYING):
            *numbers, delay, sequence, length = NETWORK_STATE.unpack(take(NETWORK_STATE.size))
            if kind == LOADING:  # The client has drawn nothing yet, and writes whatever its memory holds.
                time, numbers = 0.0, [0.0] * len(numbers)
            if not math.hypot(time, *numbers) < _LARGEST_NUMBER:
                raise UnreadableError(f"is damaged: the frame before byte {offset} has an impossible number")
            x, y, z, clock, east, north, up, pitch, yaw, kick_pitch, kick_yaw = numbers
            state = (x, y, z), (east, north, up), (pitch, yaw), (kick_pitch, kick_yaw)
            yield NetworkFrame(time, clock, *state, delay / 1000, sequence, take(length))
        elif kind == BUFFER:
            take(*_LENGTH.unpack(take(4)))
        elif kind == SOUND:
            take(_LENGTH.unpack_from(take(8), 4)[0] + 16)
        elif kind == EVENT:
            yield EventFrame(*EVENT_BODY.unpack(take(EVENT_BODY.size)))
        else:
            raise UnreadableError(f"is damaged: the frame before byte {offset} is of an unknown kind, {kind}")


def _directory_offset(file: BinaryIO) -> int:
    """Checks the header. The game writes the directory last, so a cut shows without reading any frame."""
    size, header = os.fstat(file.fileno()).st_size, file.read(HEADER.size)
    if not header.startswith(MAGIC):
        raise UnreadableError("is not a demo of Counter-Strike 1.6")
    if size > MAX_BYTES:
        raise UnreadableError(f"is too large: the limit is {MAX_BYTES >> 20} MB")
    if len(header) < HEADER.size:
        raise UnreadableError("is cut short")
    _, version, protocol, game, directory = HEADER.unpack(header)
    if (version, protocol) != (DEMO_VERSION, PROTOCOL):
        raise UnreadableError(
            f"has version {version} and protocol {protocol}; "
            f"this release reads version {DEMO_VERSION} and protocol {PROTOCOL}"
        )
    if not game.lower().startswith(GAMES):
        raise UnreadableError("is a demo of another game than Counter-Strike")
    if directory == 0:
        raise UnreadableError("is cut short: the game never finished writing it")
    if directory < HEADER.size:
        raise UnreadableError("is damaged: its directory lies before its frames")
    if directory + 4 > size:
        raise UnreadableError("is cut short")
    return int(directory)
