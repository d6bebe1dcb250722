"""Keeps an SQLite database in one file that is complete at every moment.

SQLite edits a file in place, and needs a second one (`-wal` or `-journal`) to make sense of it after a crash.
A copy of the first alone then lacks data, and a backup that is put back gets the leftover applied to it. So
we never edit the file: we read it into memory, change it there, and rename a new file over the old one.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from cobot.support.errors import CobotError
from cobot.support.private_files import PRIVATE, hand_over, make_folder, private_opener

_SIDE_FILES = ("-wal", "-shm", "-journal")
_WAL_MARK = (18, b"\x02")  # the offset and value of the header's byte that says "in WAL mode"


def in_memory(source: sqlite3.Connection | None = None) -> sqlite3.Connection:
    """A copy of `source`, or else an empty database."""
    database = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    if source:
        source.backup(database)
    return database


def read_database(path: Path) -> sqlite3.Connection | None:
    """The file's database, in memory. None if the file is missing or empty."""
    if not path.exists() or not path.stat().st_size:
        return None
    # An immutable file is read without regard to side files, or to the locks of a program that browses it.
    options = "mode=rw" if _in_wal_mode(path) else "immutable=1"
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?{options}", uri=True)) as source:
        source.execute("BEGIN")
        source.execute("SELECT count(*) FROM sqlite_master")  # Fails on a lock, where backup would hang.
        return in_memory(source)


def write_database(database: sqlite3.Connection, path: Path, *, owner_like: Path | None = None) -> None:
    """Replaces the file in one step, and returns once the disk has it. Only one writer may be at work."""
    draft = path.with_name(f".{path.name}.draft")
    _remove(draft, "", *_SIDE_FILES)  # left by a writer that was killed
    try:
        with open(draft, "xb", opener=private_opener):
            pass
        with closing(sqlite3.connect(draft)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            copy.execute("PRAGMA synchronous = OFF")
            database.backup(copy)
        _leave_wal_mode(draft)  # A copy inherits the mode.
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if owner_like:
            hand_over(draft, owner_like)
        _leave_wal_mode(path)
        _remove(path, *_SIDE_FILES)
        draft.replace(path)
    finally:
        _remove(draft, "")


@contextmanager
def locked(path: Path, purpose: str, seconds: float, refusal: str) -> Iterator[None]:
    """Holds a lock in a hidden file beside `path`. The system releases it when its process dies."""
    make_folder(path.parent)
    file = path.with_name(f".{path.name}.{purpose}")
    try:
        held = FileLock(file, mode=PRIVATE, thread_local=False).acquire(seconds)
    except Timeout:
        raise CobotError(refusal) from None
    with held:
        hand_over(file, path)
        yield


def _in_wal_mode(path: Path) -> bool:
    """True of the stores of releases up to 0.2.0, whose latest rounds may be in the `-wal` file."""
    offset, mark = _WAL_MARK
    with path.open("rb") as file:
        file.seek(offset)
        return file.read(1) == mark


def _leave_wal_mode(path: Path) -> None:
    """Moves a `-wal` file's data into the file. Fails while an older brain has it open."""
    if path.exists() and _in_wal_mode(path):
        with closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA journal_mode = DELETE")


def _remove(path: Path, *endings: str) -> None:
    for ending in endings:
        path.with_name(path.name + ending).unlink(missing_ok=True)
