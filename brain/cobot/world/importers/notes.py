"""Reads the small TOML file in which an admin names a map's places and adds or forbids links."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, field

from cobot.support.documents import as_choice, parse_toml
from cobot.support.errors import CobotError
from cobot.wire.messages import Move
from cobot.world.atlas import WORLD_EDGE
from cobot.world.importers.hints import Area, HintedLink, HintFile, Hints

MAX_NOTES_BYTES = 64 << 10
STOREY = 72.0  # units above and below a point that its radius covers
Coordinate = Annotated[float, Meta(gt=-WORLD_EDGE, lt=WORLD_EDGE)]
Position = tuple[Coordinate, Coordinate, Coordinate]
Radius = Annotated[float, Meta(gt=0, le=4096)]
_CHOICES = {"link": "move", "spot": "use"}


class _Place(Struct, forbid_unknown_fields=True):
    name: Annotated[str, Meta(min_length=1, max_length=32)]
    at: Position
    radius: Radius = 256.0


class _Link(Struct, forbid_unknown_fields=True):
    start: Position = field(name="from")
    to: Position
    move: Literal["walk", "crouch", "jump", "drop", "swim"] | None = None
    both_ways: bool = False


class _Forbid(Struct, forbid_unknown_fields=True):
    at: Position
    radius: Radius = 48.0


class _Spot(Struct, forbid_unknown_fields=True):
    at: Position
    use: Literal["cover", "sniping"]


class _Notes(Struct, forbid_unknown_fields=True):
    version: Literal[1] = 1
    place: list[_Place] = []
    link: list[_Link] = []
    forbid: list[_Forbid] = []
    spot: list[_Spot] = []


def read_notes(data: bytes) -> HintFile:
    if len(data) > MAX_NOTES_BYTES:
        raise CobotError(f"larger than the {MAX_NOTES_BYTES >> 10} KB allowed for notes")
    document = parse_toml(data)
    for section, key in _CHOICES.items():
        for table in tables if isinstance(tables := document.get(section), list) else ():
            if isinstance(table, dict) and key in table:
                table[key] = as_choice(table[key])
    try:
        notes = msgspec.convert(document, _Notes)
    except msgspec.ValidationError as error:
        raise CobotError(str(error)) from None
    hints = Hints(
        forbidden=[_around(each.at, each.radius) for each in notes.forbid],
        places=[_around(each.at, each.radius, each.name) for each in notes.place],
        cover=[each.at for each in notes.spot if each.use == "cover"],
        sniping=[each.at for each in notes.spot if each.use == "sniping"],
    )
    for link in notes.link:
        move = Move[link.move.upper()] if link.move else None
        hints.forced_links.append(HintedLink(link.start, link.to, move))
        if link.both_ways:
            hints.forced_links.append(HintedLink(link.to, link.start, move))
    facts: dict[str, object] = {
        "node_count": len(notes.spot),
        "link_count": len(hints.forced_links),
        "forbidden_count": len(notes.forbid),
        "place_names": [each.name for each in notes.place],
    }
    return HintFile("notes", facts, hints)


def _around(at: Position, radius: float, name: str = "") -> Area:
    x, y, z = at
    return Area((x - radius, y - radius, z - STOREY), (x + radius, y + radius, z + STOREY), name)
