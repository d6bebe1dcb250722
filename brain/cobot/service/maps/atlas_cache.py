"""The atlas cache. An atlas is named for its map's checksum, the bake's version and the admin's files."""

import contextlib
import os
import zlib
from pathlib import Path

from cobot.service.maps.bake_process import Bake, Baker, CacheEntry, remove_abandoned_bakes
from cobot.service.settings import MB, Limits
from cobot.support.errors import CobotError
from cobot.support.files import errors_naming, read_at_most, write_whole
from cobot.support.home import home
from cobot.wire.messages import MAX_MAP_BYTES
from cobot.world.atlas import BAKE_VERSION, Atlas
from cobot.world.importers.files import SUFFIXES, map_files_among


def learned_folder() -> Path:
    """Where a serving brain keeps what it has learned of each map."""
    return home() / "learned"


class AtlasCache:
    """Atlases on disk, within a limit. The least recently used are deleted first."""

    def __init__(self, limits: Limits | None = None, learned: Path | None = None) -> None:
        """`learned` is a folder of what has been learned of maps in play, to go into their bakes."""
        self._limits, self._learned = limits or Limits(), learned
        self._folder, self._map_files_folder = home() / "atlases", home() / "maps"
        self._warm_baker: Baker | None = None
        remove_abandoned_bakes(self._folder)

    def learned_file(self, crc: int, size: int) -> Path | None:
        return self._learned / f"{crc:08x}-{size}{SUFFIXES['learned']}" if self._learned else None

    def entry_for(self, name: str, crc: int, size: int) -> CacheEntry:
        """`name` comes from a game server, so it is only compared with file names, never put in a path."""
        files = sorted(map_files_among(self._map_files_folder.glob("*.*")))
        named = [path for path in files if path.stem.casefold() == name.casefold()]
        map_files = tuple(path for path in (*named, self.learned_file(crc, size)) if path and path.is_file())
        files_crc = 0
        for path in map_files:
            with path.open("rb") as file:
                files_crc = zlib.crc32(path.suffix.lower().encode() + file.read(MAX_MAP_BYTES), files_crc)
        return CacheEntry(self._folder / f"{crc:08x}-{size}-{BAKE_VERSION}-{files_crc:08x}.atlas", map_files)

    def seems_to_hold(self, name: str, size: int) -> bool:
        """Whether a map of exactly this size is baked, which is all that can be told without its checksum."""
        alike = self._folder.glob(f"{'[0-9a-f]' * 8}-{size}-{BAKE_VERSION}-*.atlas")
        with contextlib.suppress(OSError):
            return any(self.entry_for(name, int(path.name[:8], 16), size).path == path for path in alike)
        return False

    def open_map(self, bsp: Path, name: str = "") -> tuple[CacheEntry, bytes]:
        with errors_naming(bsp):
            data = read_at_most(bsp, MAX_MAP_BYTES)
        return self.entry_for(name or bsp.stem, zlib.crc32(data), len(data)), data

    def keep(self, entry: CacheEntry, atlas: Atlas) -> None:
        self._make_room()
        write_whole(entry.path, atlas.to_bytes())

    def load(self, entry: CacheEntry) -> tuple[Atlas, bytes] | None:
        """The atlas and its stored form. None if it is missing or damaged, so that it is baked again."""
        try:
            stored = entry.path.read_bytes()
            atlas = Atlas.from_bytes(stored)
        except (FileNotFoundError, CobotError):
            return None
        with contextlib.suppress(OSError):
            os.utime(entry.path)
        return atlas, stored

    def warm_up(self) -> None:
        """Starts a baker now, so that the next urgent bake need not wait for it to load or compile."""
        if not self._warm_baker:
            self._make_room()
            self._warm_baker = Baker(self._folder)

    def bake(self, entry: CacheEntry, bsp: bytes | bytearray, *, urgent: bool = True) -> Bake:
        self._make_room()
        if self._warm_baker and not self._warm_baker.usable:
            self.close()
        baker = None
        if urgent:
            baker, self._warm_baker = self._warm_baker, None
        return Bake(baker or Baker(self._folder), entry, bsp, self._limits.bake_seconds)

    def close(self) -> None:
        if self._warm_baker:
            self._warm_baker.close()
        self._warm_baker = None

    def prepare(self, bsp: Path) -> Atlas:
        """A map's atlas, baked now unless it is cached."""
        entry, data = self.open_map(bsp)
        if cached := self.load(entry):
            return cached[0]
        with errors_naming(bsp), contextlib.closing(self.bake(entry, data)) as bake:
            while not bake.finished(wait=1):
                pass
        return Atlas.from_bytes(entry.path.read_bytes())

    def _make_room(self) -> None:
        remove_abandoned_bakes(self._folder)
        self._folder.mkdir(parents=True, exist_ok=True)
        room = self._limits.atlas_cache_mb * MB
        with contextlib.suppress(FileNotFoundError):  # Another brain is deleting the same files.
            for path in sorted(self._folder.glob("*.atlas"), key=lambda path: -path.stat().st_mtime):
                room -= path.stat().st_size
                if room < 0:
                    path.unlink()
