"""The file in which the brain keeps where it has seen players go that a map's atlas had no way to."""

from typing import Annotated

import msgspec
from msgspec.structs import asdict

from cobot.support.errors import CobotError
from cobot.wire.messages import Team, Vec
from cobot.world.importers.hints import HintedLink, HintFile, Hints

MOST_OF_A_KIND = 128


class Learned(msgspec.Struct):
    """Positions are at a player's feet. A start is where a side's bot stood just after it spawned."""

    starts: Annotated[list[tuple[Team, Vec]], msgspec.Meta(max_length=MOST_OF_A_KIND)] = []
    stands: Annotated[list[Vec], msgspec.Meta(max_length=MOST_OF_A_KIND)] = []
    walks: Annotated[list[tuple[Vec, Vec]], msgspec.Meta(max_length=MOST_OF_A_KIND)] = []

    @classmethod
    def from_bytes(cls, data: bytes) -> "Learned":
        try:
            return msgspec.json.decode(data, type=cls)
        except (msgspec.MsgspecError, RecursionError) as error:
            raise CobotError(f"it is damaged, and can be deleted: {error}") from error

    def to_bytes(self) -> bytes:
        return msgspec.json.encode(self)


def read_learned(data: bytes) -> HintFile:
    learned = Learned.from_bytes(data)
    hints = Hints(
        starts=learned.starts,
        stands=learned.stands,
        walked_links=[HintedLink(start, end, None) for start, end in learned.walks],
    )
    return HintFile("learned", {name: len(found) for name, found in asdict(learned).items()}, hints)
