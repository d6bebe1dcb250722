"""Reads recordings into rows, a tick at a time."""

from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any, cast

import msgspec

from cobot.lab.export.rounds_and_kills import RoundAndKillRows
from cobot.lab.export.rows import TABLES, Row
from cobot.lab.export.talk_rows import TalkRows
from cobot.mind.talk.recorded_talk import decode_note
from cobot.support.files import expanded
from cobot.wire.messages import Tick
from cobot.wire.recording import Kind, Recording, recordings_in

_PublicTick = msgspec.defstruct(
    "PublicTick",
    [(it.name, it.type) for it in takewhile(lambda it: it.name != "views", msgspec.structs.fields(Tick))],
    array_like=True,
    tag=Tick.__struct_config__.tag,
)
"""A tick up to what the teams sensed, which no table needs and which is most of the decoding."""
_decode_tick = msgspec.msgpack.Decoder(tuple[int, _PublicTick]).decode  # type: ignore[valid-type]


def read_tables(
    *paths: str | Path, t_brain: str | None = None, ct_brain: str | None = None
) -> dict[str, list[dict[str, Any]]]:
    """The tables of `cobot export`, by name, from recordings or folders of them. Each suits a DataFrame.

    No brain is needed to read a recording, so `t_brain` and `ct_brain` have no effect.
    """
    tables: dict[str, list[dict[str, Any]]] = {name: [] for name in TABLES.values()}
    for file in recordings_in(*map(expanded, paths)):
        for row in rows_of(Recording(file)):
            tables[TABLES[type(row)]].append(row._asdict())
    return tables


def rows_of(recording: Recording) -> Iterator[Row]:
    name, header = str(recording.path), recording.header
    rounds_and_kills, talk = RoundAndKillRows(name, header), TalkRows(name, header)
    tick_kind, talk_kind = Kind.TICK, Kind.TALK
    for kind, data in recording.raw():
        if kind is tick_kind:
            yield from rounds_and_kills.rows(_public_part(recording, data))
        elif kind is talk_kind:
            yield from talk.follow(decode_note(recording, data))
    if not header.talk:
        # Imported here, since it loads the compiled path finder, which is slow to start.
        from cobot.lab.export.without_talk import encounter_notes

        for note in encounter_notes(recording):
            yield from talk.follow(note)
    yield from talk.oldest_rows(keep=0)


def _public_part(recording: Recording, data: bytes) -> Tick:
    try:
        return cast(Tick, _decode_tick(data)[1])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise recording.damaged(error) from None
