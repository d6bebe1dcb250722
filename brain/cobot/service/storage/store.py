"""The store: the bots' characters, experience and trust, in one SQLite file."""

import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

import msgspec

from cobot.service.storage.store_file import in_memory, locked, read_database, write_database
from cobot.social.diagrams.cells import Floats
from cobot.social.diagrams.pooling import discounted, weigh_sources
from cobot.social.diagrams.tables import FORMAT, CaseCounts, Count, RoleTables
from cobot.social.society import PLAYS, POOL, Changes, Character, Society, Traits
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
_ADD_CASES = (  # Without the list of columns, SQLite before 3.35 refuses the statement.
    "INSERT INTO cases VALUES (?, ?, ?, ?)"
    " ON CONFLICT (owner, cell, outcome) DO UPDATE SET count = count + excluded.count"
)
WRITER_SECONDS = 10.0  # how long a write waits for another process's write


class Store:
    """Reading shows the file as it was when this object opened or last wrote it.

    Each write starts from the file as it is now, so `cobot store merge` and a running brain keep each other's
    changes. If the file has been deleted, the write starts from the copy in memory.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.resolve() if path.is_symlink() else path
        self._unsaved_traits: dict[str, str] = {}
        self._unsaved_counts: defaultdict[tuple[str, int, int], float] = defaultdict(float)
        with self._explained():
            self._db = self._read() or self._create()

    def claimed(self) -> AbstractContextManager[None]:
        """Keeps other brains out. Each holds its characters in memory, and would overwrite the other's."""
        refusal = (
            f"another brain or match is learning into {self.path}: "
            "one brain can serve many servers, and a second needs a store of its own"
        )
        return locked(self.path, "brain", 0, refusal)

    def load(self) -> Society:
        with self._explained():
            society = Society(self._tables(), _meta(self._db, "salt") or b"", self._cases(POOL))
            society.play_cases = self._cases(PLAYS)
            if sources := self._sources():
                society.pool.counts = discounted(society.tables, society.pool.counts, sources)
            for character in self.characters():
                character.cases = self._cases(character.key)
                society.characters[character.name] = character
        return society

    def characters(self) -> list[Character]:
        """Without their cases, which are most of a large store."""
        with self._explained():
            rows = self._db.execute("SELECT name, traits FROM characters")
            return [
                Character(name, msgspec.json.decode(text, type=Traits), CaseCounts()) for name, text in rows
            ]

    def save(self, society: Society) -> None:
        self.write(society.take_changes())

    def write(self, *changes: Changes) -> None:
        """After a failure, such as a full disk, the next write carries these changes too."""
        for each in changes:
            self._unsaved_traits.update(each.traits)
            for owner, cell, outcome, count in each.cases:
                self._unsaved_counts[owner, cell, outcome] += count
        with self._editing() as database:
            self._add_unsaved(database)
        self._unsaved_traits.clear()
        self._unsaved_counts.clear()

    def use_tables(self, tables: RoleTables) -> None:
        """Has this store's bots start from other tables than the shipped ones."""
        with self._editing() as database:
            database.execute("REPLACE INTO meta VALUES ('tables', ?)", [tables.packed])

    def own_cases(self) -> tuple[str, list[Count]]:
        """This store's name as a source, and the cases that its own bots gathered."""
        with self._explained():
            return (_meta(self._db, "source") or b"").hex(), self._cases(POOL).rows()

    def merge(self, sources: dict[str, list[Count]]) -> None:
        """Keeps other stores' cases, in place of any that came from them before."""
        with self._editing() as database:
            for source, rows in sources.items():
                database.execute("DELETE FROM cases WHERE owner = ?", [_SOURCE + source])
                database.executemany(_ADD_CASES, [(_SOURCE + source, *row) for row in rows])

    def source_weights(self) -> dict[str, float]:
        with self._explained():
            return weigh_sources(self._tables(), self._cases(POOL).counts, self._sources())

    def backup(self, file: Path) -> None:
        """Writes a new file with the whole store, including any changes that could not be saved."""
        if file.exists():
            raise CobotError(f"{file} exists already: choose another name")
        with _explained(f"cannot write {file}"), closing(in_memory(self._db)) as copy:
            with copy:
                copy.execute("BEGIN")
                self._add_unsaved(copy)
            write_database(copy, file)

    def replace(self, before: "Store", after: "Store") -> None:
        """Takes over a copy that has gone on learning elsewhere. `before` is that copy as it left here."""
        with self.claimed(), self._writer_lock(), self._explained():
            with closing(self._read() or in_memory(self._db)) as current:
                if _version(current) != _version(before._db):
                    raise CobotError(f"another program wrote to {self.path} meanwhile; it is left as it is")
            with self._publishing(in_memory(after._db)):
                pass

    def close(self) -> None:
        self._db.close()

    def _read(self) -> sqlite3.Connection | None:
        """None if there is no store in the file yet."""
        if not (database := read_database(self.path)):
            return None
        application, version, tables = database.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if not tables:
            return None
        if application != _APPLICATION:
            raise CobotError(f"{self.path} is another program's database, not a store")
        if version != FORMAT:
            raise CobotError(f"{self.path} has format {version}, and this cobot reads format {FORMAT}")
        return database

    def _create(self) -> sqlite3.Connection:
        with self._writer_lock():
            if made_meanwhile := self._read():
                return made_meanwhile
            database = in_memory()
            for statement in _SCHEMA:
                database.execute(statement)
            fresh = [("salt", secrets.token_bytes(16)), ("source", secrets.token_bytes(8))]
            database.executemany("INSERT INTO meta VALUES (?, ?)", fresh)
            write_database(database, self.path, owner_like=self.path)
            return database

    @contextmanager
    def _editing(self) -> Iterator[sqlite3.Connection]:
        """Gives the current store in memory, and makes the changed one the file."""
        with (
            self._explained(),
            self._writer_lock(),
            self._publishing(self._read() or in_memory(self._db)) as database,
        ):
            (source, writes), (our_source, our_writes) = _version(database), _version(self._db)
            if source != our_source or writes < our_writes:
                raise CobotError(
                    f"{self.path} was replaced by another store or an older copy while it was in use"
                )
            with database:
                database.execute("BEGIN")
                yield database
                database.execute("REPLACE INTO meta VALUES ('writes', ?)", [(writes + 1).to_bytes(8)])

    @contextmanager
    def _publishing(self, database: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
        """Makes it the store and its file, unless the block fails.

        The copy that is left over is closed, or it would hold its memory until the garbage collector ran.
        """
        left_over = database
        try:
            yield database
            write_database(database, self.path, owner_like=self.path)
            left_over, self._db = self._db, database
        finally:
            left_over.close()

    def _writer_lock(self) -> AbstractContextManager[None]:
        return locked(self.path, "writer", WRITER_SECONDS, f"another program is writing to {self.path}")

    def _add_unsaved(self, database: sqlite3.Connection) -> None:
        database.executemany("REPLACE INTO characters VALUES (?, ?)", self._unsaved_traits.items())
        database.executemany(_ADD_CASES, [(*key, count) for key, count in self._unsaved_counts.items()])

    def _tables(self) -> RoleTables:
        packed = _meta(self._db, "tables")
        return RoleTables.from_bytes(packed) if packed else RoleTables.shipped()

    def _cases(self, owner: str) -> CaseCounts:
        return CaseCounts(self._db.execute("SELECT cell, outcome, count FROM cases WHERE owner = ?", [owner]))

    def _sources(self) -> dict[str, Floats]:
        owners = self._db.execute("SELECT DISTINCT owner FROM cases WHERE owner GLOB ?", [f"{_SOURCE}*"])
        return {owner.removeprefix(_SOURCE): self._cases(owner).counts for (owner,) in owners.fetchall()}

    def _explained(self) -> AbstractContextManager[None]:
        return _explained(f"cannot use the store {self.path}")


def _meta(database: sqlite3.Connection, key: str) -> bytes | None:
    row = database.execute("SELECT value FROM meta WHERE key = ?", [key]).fetchone()
    return bytes(row[0]) if row else None


def _version(database: sqlite3.Connection) -> tuple[bytes | None, int]:
    """Which store this is, and how often it has been written."""
    return _meta(database, "source"), int.from_bytes(_meta(database, "writes") or b"")


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CobotError(f"{failure}: {error.strerror}") from error
    except (sqlite3.Error, ValueError, TypeError, IndexError) as error:
        raise CobotError(f"{failure}: {error}") from error
