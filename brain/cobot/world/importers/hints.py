"""What any of an admin's files can say about a map. Positions are at a player's feet."""

from dataclasses import dataclass, field
from typing import NamedTuple

from cobot.wire.messages import Move, Team
from cobot.world.compiled import Point


class HintedLink(NamedTuple):
    start: Point
    end: Point
    move: Move | None  # None: whatever the heights call for


class Area(NamedTuple):
    low: Point
    high: Point
    name: str = ""


@dataclass
class Hints:
    links: list[HintedLink] = field(default_factory=list)  # added if they look sound and the bake lacks them
    forced_links: list[HintedLink] = field(default_factory=list)  # always added
    walked_links: list[HintedLink] = field(default_factory=list)  # that a player was seen to take
    starts: list[tuple[Team, Point]] = field(default_factory=list)  # where a side was seen to start
    stands: list[Point] = field(default_factory=list)  # where else a player was seen to stand
    forbidden: list[Area] = field(default_factory=list)
    places: list[Area] = field(default_factory=list)  # a later one wins
    floors: list[Area] = field(default_factory=list)  # only for drawing
    cover: list[Point] = field(default_factory=list)
    sniping: list[Point] = field(default_factory=list)

    def add(self, other: "Hints") -> None:
        for name, own in vars(self).items():
            own.extend(getattr(other, name))


@dataclass
class HintFile:
    """One of an admin's files, as read."""

    format: str
    facts: dict[str, object]  # what it holds, for `cobot map info`
    hints: Hints
    bsp_size: int = 0  # of the map that it was made for, if it says
