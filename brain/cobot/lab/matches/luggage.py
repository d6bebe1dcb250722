"""Carries a match's store to another machine, and its store and recordings back."""

import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from cobot.lab.matches.match import MatchResult, MatchSpec
from cobot.lab.parallel.workers import Progress
from cobot.service.store import Store
from cobot.support.errors import CobotError
from cobot.support.files import write_whole

Play = Callable[[MatchSpec, Progress], MatchResult]


@dataclass(frozen=True)
class Luggage:
    store: bytes | None
    recordings: dict[str, bytes]


def pack(spec: MatchSpec) -> tuple[MatchSpec, bytes | None]:
    """The spec, with paths that hold in any working folder, and its store."""
    if spec.record:
        spec.record.mkdir(parents=True, exist_ok=True)
    absolute = replace(spec, server=spec.server.absolute(), hlsdk=spec.hlsdk and spec.hlsdk.absolute())
    return absolute, _snapshot(spec.store) if spec.store else None


def play_away(
    play: Play, spec: MatchSpec, store: bytes | None, progress: Progress
) -> tuple[MatchResult, Luggage]:
    """Writes only to a temporary folder, so a match that is cut short can be played again."""
    with tempfile.TemporaryDirectory(prefix="cobot-") as scratch:
        store_file, folder = Path(scratch, "store.sqlite"), Path(scratch, "recordings")
        store_file.write_bytes(store or b"")
        result = play(replace(spec, store=spec.store and store_file, record=spec.record and folder), progress)
        recordings = {path.name: path.read_bytes() for path in folder.glob("*")}
        return result, Luggage(_snapshot(store_file) if spec.store else None, recordings)


def unpack(spec: MatchSpec, sent: bytes | None, luggage: Luggage) -> None:
    if spec.record:
        for name, recording in luggage.recordings.items():
            write_whole(spec.record / Path(name).name, recording)
    if spec.store and luggage.store:
        if _snapshot(spec.store) != sent:
            raise CobotError(f"another program wrote to {spec.store} during the match; it is left as it is")
        with tempfile.NamedTemporaryFile(prefix="cobot-") as file:
            Path(file.name).write_bytes(luggage.store)
            with closing(sqlite3.connect(file.name)) as learned, closing(sqlite3.connect(spec.store)) as home:
                learned.backup(home)


def _snapshot(path: Path) -> bytes:
    Store(path).close()  # Makes it, or refuses what is no store.
    with closing(sqlite3.connect(path)) as database:
        return database.serialize()
