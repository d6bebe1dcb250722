"""Reads recordings into rows, a tick at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cobot.lab.export.rounds_and_kills import RoundAndKillRows
from cobot.lab.export.rows import TABLES, Row
from cobot.lab.export.talk_rows import TalkRows
from cobot.mind.talk.recorded_talk import decode_note
from cobot.support.files import expanded
from cobot.wire.messages import Tick
from cobot.wire.recording import Kind, Recording, recordings_in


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
    rounds_and_kills, talk = RoundAndKillRows(name, header.hello.map), TalkRows(name, with_talk=header.talk)
    for kind, data in recording.raw():
        if kind == Kind.TICK and isinstance(tick := recording.decode(kind, data), Tick):
            yield from rounds_and_kills.rows(tick)
        elif kind == Kind.TALK:
            yield from talk.follow(decode_note(recording, data))
    if not header.talk:
        # Imported here, since it loads the compiled path finder, which is slow to start.
        from cobot.lab.export.without_talk import encounter_notes

        for note in encounter_notes(recording):
            yield from talk.follow(note)
    yield from talk.oldest_rows(keep=0)
