"""A cursor in one packet, and the layouts of the engine's messages that we only skip.

An engine message carries no length, so every one has to be understood to find the next.
"""

from collections.abc import Callable

from cobot.lab.aiming.demos.deltas import read_delta
from cobot.lab.aiming.demos.frames import UnreadableError
from cobot.world.compiled import Array


class Packet:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0  # in bits

    def move_to(self, at: int) -> None:
        if at > 8 * len(self.data):
            raise UnreadableError("is damaged: a message runs past the end of its packet")
        self.at = at

    def _peek(self, count: int) -> int:
        at = self.at
        return (
            int.from_bytes(self.data[at >> 3 : (at + count + 7) >> 3], "little") >> (at & 7)
            & (1 << count) - 1
        )

    def bits(self, count: int) -> int:
        value = self._peek(count)
        self.move_to(self.at + count)
        return value

    def bits_if_flagged(self, count: int) -> int | None:
        """One bit says whether they follow."""
        return self.bits(count) if self.bits(1) else None

    def take(self, count: int) -> bytes:
        """Whole bytes, from the next byte's edge."""
        start = (self.at + 7) >> 3
        self.move_to(8 * (start + count))
        return self.data[start : start + count]

    def string(self) -> bytes:
        """It ends at a zero byte, and need not start on a byte's edge."""
        text = b""
        while True:
            ahead = self._peek(8 * 64).to_bytes(64, "little")
            part, ended, _ = ahead.partition(b"\0")
            self.move_to(self.at + 8 * len(part + ended))
            text += part
            if ended:
                return text

    def delta(self, table: Array, record: Array) -> None:
        self.move_to(read_delta(self.data, self.at, table, record))


Layout = tuple[int | Callable[[Packet], object], ...]
"""The parts of a message: each a number of bytes, or a function that reads it."""
_TEXT = Packet.string


def skip(packet: Packet, layout: Layout) -> None:
    for part in layout:
        if isinstance(part, int):
            packet.take(part)
        else:
            part(packet)


def _more_if(bits: int, mask: int, more: int) -> Callable[[Packet], object]:
    """A number of so many bits, and then `more` bytes if it has any bit of `mask`."""
    return lambda packet: packet.bits(bits) & mask and packet.take(more)


def _counted(bits: int) -> Callable[[Packet], object]:
    """A length of so many bits, and then that many bytes."""
    return lambda packet: packet.take(packet.bits(bits))


def _pings(packet: Packet) -> None:
    while packet.bits(1):
        packet.bits(24)


def _screen_text(packet: Packet) -> None:
    typed_out = packet.take(20)[5] == 2  # That effect has a duration of its own.
    skip(packet, (2 * typed_out, _TEXT))


_EFFECTS_BY_BYTES = {
    1: [125],
    2: [99],
    5: [105, 121],
    6: [2, 4, 9, 10, 11],
    7: [111, 116, 117, 124],
    8: [12],
    9: [14, 104, 109, 118],
    10: [5, 17, 22, 100, 112, 122],
    11: [3, 23],
    12: [6, 27, 102, 115],
    13: [107, 123],
    14: [101, 103],
    15: [127],
    16: [8, 18, 24, 28, 119],
    17: [7, 30, 31, 106, 110],
    18: [120, 126],
    19: [15, 25, 113, 114],
    20: [1],
    24: [0, 19, 20, 21, 108],
}
_EFFECTS: dict[int, Layout] = {
    **{effect: (size,) for size, effects in _EFFECTS_BY_BYTES.items() for effect in effects},
    13: (8, _more_if(16, 0xFFFF, 2)),  # a decal, which may be on an entity
    29: (_screen_text,),
}
"""The engine's temporary entities, such as sparks and blood."""


def _effect(packet: Packet) -> None:
    if (effect := packet.bits(8)) not in _EFFECTS:
        raise UnreadableError(f"is damaged: it has an unknown effect, {effect}")
    skip(packet, _EFFECTS[effect])


SKIPPED: dict[int, Layout] = {
    1: (),  # padding
    2: (_TEXT,),  # disconnect
    4: (4,),  # version
    5: (2,),  # set the camera
    8: (_TEXT,),  # print
    9: (_TEXT,),  # a command for the client
    12: (1, _TEXT),  # light style
    16: (2,),  # stop a sound
    17: (_pings,),
    18: (11,),  # particles
    19: (),  # damage
    20: (16, _more_if(8, 0xFF, 5)),  # a static entity, which may be see-through
    23: (_effect,),
    24: (1,),  # pause
    25: (1,),  # a stage of joining
    26: (_TEXT,),  # print in the centre
    27: (),  # killed a monster
    28: (),  # found a secret
    29: (14,),  # an ambient sound
    30: (),  # intermission
    31: (_TEXT,),  # finale
    32: (2,),  # music
    34: (_TEXT,),  # cutscene
    35: (2,),  # weapon animation
    36: (1, _TEXT),  # a decal's name
    37: (2,),  # echo
    38: (2,),  # turn with a platform
    42: (),  # packets were held back
    44: (97, _TEXT),  # movement settings
    45: (8,),  # ask for the client's spray
    46: (2, _TEXT, 6, _more_if(8, 4, 16)),  # another player's spray
    47: (2,),  # crosshair angle
    48: (4,),  # fade the sound
    49: (_TEXT,),  # a download failed
    51: (_counted(8),),  # the spectators' director
    52: (_TEXT, 1),  # voice codec
    53: (1, _counted(16)),  # voice
    54: (_TEXT, 1),  # extra server information
    55: (4,),  # time scale
    56: (_TEXT,),  # where to download from
    57: (_TEXT,),  # ask for a cvar
    58: (4, _TEXT),  # the same, with a number
    59: (_more_if(8, 1, 1),),  # run a class's settings
}
