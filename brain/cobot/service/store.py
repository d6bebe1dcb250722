"""The society in one SQLite file. Each save is one transaction, so a crash loses no finished round."""

import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from cobot.social.diagrams.cells import Floats
from cobot.social.diagrams.pooling import discounted, weigh_sources
from cobot.social.diagrams.tables import FORMAT, Cases, Count, Tables
from cobot.social.society import POOL, Changes, Character, Society, Traits
from cobot.support.errors import CobotError

_APPLICATION = int.from_bytes(b"COBT")
_SOURCE = "source:"
_SCHEMA = (
    "CREATE TABLE meta (key TEXT PRIMARY KEY, value BLOB NOT NULL)",
    "CREATE TABLE characters (name TEXT PRIMARY KEY, traits TEXT NOT NULL)",
    "CREATE TABLE cases (owner TEXT, cell INTEGER, outcome INTEGER, count REAL NOT NULL,"
    " PRIMARY KEY (owner, cell, outcome)) WITHOUT ROWID",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {FORMAT}",
)
_ADD_CASES = "INSERT INTO cases VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count"


class Store:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._traits: dict[str, str] = {}
        self._counts: defaultdict[tuple[str, int, int], float] = defaultdict(float)
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._explained():
            self._db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        try:
            self._prepare()
        except CobotError:
            self.close()
            raise

    def load(self) -> Society:
        with self._transaction("DEFERRED"):
            society = Society(self._tables(), self._meta("salt") or b"", self._cases(POOL))
            if sources := self._sources():
                society.pool.counts = discounted(society.tables, society.pool.counts, sources)
            for character in self._characters():
                character.cases = self._cases(character.key)
                society.characters[character.name] = character
        return society

    def characters(self) -> list[Character]:
        """Without their cases, which are most of a large store."""
        with self._transaction("DEFERRED"):
            return self._characters()

    def save(self, society: Society) -> None:
        self.write(society.take_changes())

    def write(self, changes: Changes) -> None:
        """After a failure, such as a full disk, the next write carries these changes too."""
        self._traits.update(changes.traits)
        for owner, cell, outcome, count in changes.cases:
            self._counts[owner, cell, outcome] += count
        with self._transaction():
            self._db.executemany("REPLACE INTO characters VALUES (?, ?)", self._traits.items())
            self._db.executemany(_ADD_CASES, [(*key, count) for key, count in self._counts.items()])
        self._traits.clear()
        self._counts.clear()

    def use_tables(self, tables: Tables) -> None:
        """Has this store's bots start from other tables than the shipped ones."""
        with self._transaction():
            self._db.execute("REPLACE INTO meta VALUES ('tables', ?)", [tables.packed])

    def own_cases(self) -> tuple[str, list[Count]]:
        """This store's name as a source, and the cases that its own bots gathered."""
        with self._transaction("DEFERRED"):
            return (self._meta("source") or b"").hex(), self._cases(POOL).rows()

    def merge(self, sources: dict[str, list[Count]]) -> None:
        """Keeps other stores' cases, in place of any that came from them before."""
        with self._transaction():
            for source, rows in sources.items():
                self._db.execute("DELETE FROM cases WHERE owner = ?", [_SOURCE + source])
                self._db.executemany(_ADD_CASES, [(_SOURCE + source, *row) for row in rows])

    def source_weights(self) -> dict[str, float]:
        with self._transaction("DEFERRED"):
            return weigh_sources(self._tables(), self._cases(POOL).counts, self._sources())

    def close(self) -> None:
        self._db.close()

    def _prepare(self) -> None:
        with self._transaction():
            application, version, tables = self._db.execute(
                "SELECT *, (SELECT count(*) FROM sqlite_master)"
                " FROM pragma_application_id, pragma_user_version"
            ).fetchone()
            if not tables:
                for statement in _SCHEMA:
                    self._db.execute(statement)
                fresh = [("salt", secrets.token_bytes(16)), ("source", secrets.token_bytes(8))]
                self._db.executemany("INSERT INTO meta VALUES (?, ?)", fresh)
            elif application != _APPLICATION:
                raise CobotError(f"{self._path} is another program's database, not a store")
            elif version != FORMAT:
                raise CobotError(f"{self._path} has format {version}, and this cobot reads format {FORMAT}")
        with self._explained():
            # A commit then survives the death of the process without the tick waiting for the disk.
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = NORMAL")

    def _meta(self, key: str) -> bytes | None:
        row = self._db.execute("SELECT value FROM meta WHERE key = ?", [key]).fetchone()
        return bytes(row[0]) if row else None

    def _tables(self) -> Tables:
        packed = self._meta("tables")
        return Tables.from_bytes(packed) if packed else Tables.shipped()

    def _characters(self) -> list[Character]:
        rows = self._db.execute("SELECT name, traits FROM characters")
        return [Character(name, msgspec.json.decode(traits, type=Traits), Cases()) for name, traits in rows]

    def _cases(self, owner: str) -> Cases:
        return Cases(self._db.execute("SELECT cell, outcome, count FROM cases WHERE owner = ?", [owner]))

    def _sources(self) -> dict[str, Floats]:
        owners = self._db.execute("SELECT DISTINCT owner FROM cases WHERE owner GLOB ?", [f"{_SOURCE}*"])
        return {owner.removeprefix(_SOURCE): self._cases(owner).counts for (owner,) in owners.fetchall()}

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, ValueError, TypeError, IndexError) as error:
            raise CobotError(f"cannot use the store {self._path}: {error}") from error

    @contextmanager
    def _transaction(self, mode: str = "IMMEDIATE") -> Iterator[None]:
        with self._explained(), self._db:
            self._db.execute(f"BEGIN {mode}")
            yield
