"""Reads ZBot's .nav: rectangles of floor, the links between them, hiding spots and place names."""

import re
from typing import NamedTuple

from cobot.support.errors import CobotError
from cobot.world.atlas import WORLD_EDGE
from cobot.world.compiled import Point
from cobot.world.importers.cursor import Cursor, text
from cobot.world.importers.hints import Area, HintedLink, HintFile, Hints

NAV_MAGIC = b"\xce\xfa\xed\xfe"
NEWEST_VERSION = 5
MAX_AREAS = 10_000
MAX_LINKS = 60_000
MAX_SPOTS = 20_000
MAX_ENCOUNTERS = 250_000
MAX_PLACES = 1024
INSET = 12.0  # units from a rectangle's edge at which a link begins and ends
_COVER, _SNIPING = 1, 2 | 4  # a hiding spot's flags
_WORD_GAP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


class _Rectangle(NamedTuple):
    west: float
    north: float
    north_west_z: float
    east: float
    south: float
    south_east_z: float
    north_east_z: float
    south_west_z: float

    def nearest(self, x: float, y: float) -> Point:
        across, down = _share(x, self.west, self.east), _share(y, self.north, self.south)
        north = self.north_west_z + across * (self.north_east_z - self.north_west_z)
        south = self.south_west_z + across * (self.south_east_z - self.south_west_z)
        x, y = self.west + across * (self.east - self.west), self.north + down * (self.south - self.north)
        return x, y, north + down * (south - north)

    def way_to(self, other: "_Rectangle") -> HintedLink:
        x = (max(self.west, other.west) + min(self.east, other.east)) / 2
        y = (max(self.north, other.north) + min(self.south, other.south)) / 2
        return HintedLink(self.nearest(x, y), other.nearest(x, y), None)

    def named(self, name: str) -> Area:
        heights = (self.north_west_z, self.north_east_z, self.south_west_z, self.south_east_z)
        return Area(
            (self.west, self.north, min(heights) - 24), (self.east, self.south, max(heights) + 40), name
        )


def _share(at: float, low: float, high: float) -> float:
    return (min(max(at, low + INSET), high - INSET) - low) / (high - low) if high - low > 2 * INSET else 0.5


def read_nav(data: bytes) -> HintFile:
    file = Cursor(data)
    _, version = file.read("<4sI")
    if not 1 <= version <= NEWEST_VERSION:
        raise CobotError(
            f"a mesh of version {version}; Counter-Strike 1.6 has versions 1 to {NEWEST_VERSION}"
        )
    bsp_size = file.read("<I")[0] if version >= 4 else 0
    place_count = file.count("<H", "places", MAX_PLACES) if version >= 5 else 0
    places = [text(file.take(file.count("<H", "letters in a name", 256))) for _ in range(place_count)]
    spoken = [_WORD_GAP.sub(" ", name) for name in places]
    count = file.count("<I", "areas", MAX_AREAS)
    if not count:
        raise CobotError("it has no areas")

    hints, rectangles = Hints(), {}
    links: list[tuple[int, int]] = []
    spots = encounters = 0
    for _ in range(count):
        area, _, *corners = file.read("<IB8f")
        if _is_sound(corners):
            rectangles[area] = _Rectangle(*corners)
        for _ in range(4):
            listed = file.count("<I", "more links", MAX_LINKS - len(links))
            links += [(area, other) for other in file.read(f"<{listed}I")]
        hiding = file.count("<B", "more hiding spots", MAX_SPOTS - spots)
        spots += hiding
        for _ in range(hiding):
            x, y, z, flags = file.read("<4x3fB") if version > 1 else (*file.read("<3f"), _COVER)
            for kind, found in ((_COVER, hints.cover), (_SNIPING, hints.sniping)):
                if flags & kind and _is_sound([x, y, z]):
                    found.append((x, y, z))
        file.take(14 * file.take(1)[0])  # approaches
        listed = file.count("<I", "more encounters", MAX_ENCOUNTERS - encounters)
        encounters += listed
        head, step = (11, 5) if version > 2 else (33, 16)
        for _ in range(listed):
            file.take(step * file.take(head)[-1])
        place = file.read("<H")[0] if version >= 5 else 0
        if 0 < place <= len(places) and area in rectangles:
            hints.places.append(rectangles[area].named(spoken[place - 1]))

    hints.floors = [rectangle.named("") for rectangle in rectangles.values()]
    hints.links = [
        rectangles[a].way_to(rectangles[b]) for a, b in links if a in rectangles and b in rectangles
    ]
    facts = {
        "version": version,
        "bsp_size": bsp_size or None,
        "node_count": count,
        "link_count": len(links),
        "hiding_spot_count": spots,
        "place_names": places,
    }
    return HintFile("nav", facts, hints, bsp_size)


def _is_sound(coordinates: list[float]) -> bool:
    return all(abs(each) < WORLD_EDGE for each in coordinates)
