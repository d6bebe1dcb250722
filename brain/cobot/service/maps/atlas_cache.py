"""The atlas cache. An atlas is named for its map's checksum, the bake's version and the admin's files."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from cobot.service.monitoring.logs import log
from cobot.service.settings import MB, Limits
from cobot.support.errors import CobotError
from cobot.support.files import errors_naming, read_at_most, write_whole
from cobot.support.home import home
from cobot.wire.messages import MAX_MAP_BYTES
from cobot.world.atlas import BAKE_VERSION, Atlas
from cobot.world.importers.files import map_files_among

SCRATCH_PREFIX = "baking-"  # of the folder in which one bake works
SCRATCH_LOCK = "lock"  # a file in it, locked for as long as its brain lives
UNLOCKED_SECONDS = 60.0  # A newer folder without that file may be about to get it.
BAD_MAP_STATUS = 65  # the baker's exit status when the map is at fault
BAKER = (sys.executable, "-P", "-m", "cobot.service.maps.baker")


class BakeInterrupted(CobotError):
    """The baker was killed or ran out of something. The map may well be good."""


class CacheEntry(NamedTuple):
    """Where one map's atlas is or will be, and the admin's files that go into it."""

    path: Path
    map_files: tuple[Path, ...]


class Bake:
    """One atlas being baked in a process of its own, so that a bad map cannot stall or crash the brain."""

    def __init__(self, entry: CacheEntry, bsp: bytes | bytearray, seconds: float) -> None:
        self._entry, self._seconds = entry, seconds
        self._deadline = time.monotonic() + seconds
        self._scratch = tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=entry.path.parent)
        self._lock = FileLock(Path(self._scratch.name, SCRATCH_LOCK), thread_local=False)
        self._lock.acquire()
        self._source, self._result, self._errors = (
            Path(self._scratch.name, name) for name in ("map", "atlas", "errors")
        )
        self._source.write_bytes(bsp)
        command: list[str | Path] = [*BAKER, self._source, self._result, *entry.map_files]
        with self._errors.open("wb") as errors:
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=errors, stderr=errors)

    def finished(self, wait: float = 0) -> bool:
        """True once the atlas is in the cache. Raises CobotError if it never will be."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(wait)
        if self._process.returncode is None:
            if time.monotonic() > self._deadline:
                raise CobotError(f"baking took over {self._seconds:g} s (limits.bake_seconds)")
            return False
        lines = self._errors.read_text(encoding="utf-8", errors="replace").splitlines()
        if (status := self._process.returncode) < 0:
            raise BakeInterrupted(f"the baker was killed by signal {-status}")
        if status:
            reason = lines[-1] if lines else f"the baker ended with code {status}"
            raise CobotError(reason) if status == BAD_MAP_STATUS else BakeInterrupted(reason)
        if lines and self._entry.map_files:
            log.warning("baked without the admin's files", reason=lines[-1])
        self._result.replace(self._entry.path)
        return True

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()
        self._lock.release()
        self._scratch.cleanup()


class AtlasCache:
    """Atlases on disk, within a limit. The least recently used are deleted first."""

    def __init__(self, limits: Limits | None = None) -> None:
        self._limits = limits or Limits()
        self._folder, self._map_files_folder = home() / "atlases", home() / "maps"
        self._remove_abandoned_bakes()

    def entry_for(self, name: str, crc: int, size: int) -> CacheEntry:
        """`name` comes from a game server, so it is only compared with file names, never put in a path."""
        files = sorted(map_files_among(self._map_files_folder.glob("*.*")))
        map_files = tuple(
            path for path in files if path.stem.casefold() == name.casefold() and path.is_file()
        )
        files_crc = 0
        for path in map_files:
            with path.open("rb") as file:
                files_crc = zlib.crc32(path.suffix.lower().encode() + file.read(MAX_MAP_BYTES), files_crc)
        return CacheEntry(self._folder / f"{crc:08x}-{size}-{BAKE_VERSION}-{files_crc:08x}.atlas", map_files)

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

    def bake(self, entry: CacheEntry, bsp: bytes | bytearray) -> Bake:
        self._make_room()
        return Bake(entry, bsp, self._limits.bake_seconds)

    def prepare(self, bsp: Path) -> Atlas:
        """A map's atlas, baked now unless it is cached."""
        entry, data = self.open_map(bsp)
        if cached := self.load(entry):
            return cached[0]
        with errors_naming(bsp), contextlib.closing(self.bake(entry, data)) as bake:
            while not bake.finished(wait=1):
                pass
        return Atlas.from_bytes(entry.path.read_bytes())

    def _remove_abandoned_bakes(self) -> None:
        """A baker clears up after a killed brain, unless both were killed together."""
        for scratch in self._folder.glob(f"{SCRATCH_PREFIX}*"):
            lock = scratch / SCRATCH_LOCK
            with contextlib.suppress(OSError):  # such as filelock's Timeout: that brain lives
                if lock.exists() or time.time() - scratch.stat().st_mtime > UNLOCKED_SECONDS:
                    FileLock(lock).acquire(blocking=False).lock.release()
                    shutil.rmtree(scratch)

    def _make_room(self) -> None:
        self._remove_abandoned_bakes()
        self._folder.mkdir(parents=True, exist_ok=True)
        room = self._limits.atlas_cache_mb * MB
        with contextlib.suppress(FileNotFoundError):  # Another brain is deleting the same files.
            for path in sorted(self._folder.glob("*.atlas"), key=lambda path: -path.stat().st_mtime):
                room -= path.stat().st_size
                if room < 0:
                    path.unlink()
