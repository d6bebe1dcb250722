"""Runs the baker in a process of its own, so that a bad map cannot stall or crash the brain."""

import contextlib
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from cobot.service.monitoring.logs import log
from cobot.support.errors import CobotError

SCRATCH_PREFIX = "baking-"  # of the folder in which one bake works
SCRATCH_LOCK = "lock"  # a file in it, locked for as long as its brain lives
UNLOCKED_SECONDS = 60.0  # A newer folder without that file may be about to get it.
BAD_MAP_STATUS = 65  # the baker's exit status when the map is at fault
BAKER = (sys.executable, "-P", "-m", "cobot.service.maps.baker")


class BakeInterrupted(CobotError):
    """The baker was killed or ran out of something. The map may well be good."""


class CacheEntry(NamedTuple):
    """Where one map's atlas is or will be, and the files besides the map that go into it."""

    path: Path
    map_files: tuple[Path, ...]


class Baker:
    """A process that warms up, waits for one map, and bakes it."""

    def __init__(self, folder: Path) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=folder)
        self._lock = FileLock(Path(self._scratch.name, SCRATCH_LOCK), thread_local=False)
        self._lock.acquire()
        self._source, self.result, self.errors = (
            Path(self._scratch.name, name) for name in ("map", "atlas", "errors")
        )
        with self.errors.open("wb") as errors:
            self.process = subprocess.Popen(
                [*BAKER, self._source, self.result], stdin=subprocess.PIPE, stdout=errors, stderr=errors
            )

    @property
    def usable(self) -> bool:
        """False if it has been killed, or the cache's folder deleted, while it waited."""
        return self.process.poll() is None and self.errors.exists()

    def hand_over(self, bsp: bytes | bytearray, map_files: tuple[Path, ...]) -> None:
        assert self.process.stdin
        self._source.write_bytes(bsp)
        with contextlib.suppress(BrokenPipeError):  # Its exit status will say why.
            self.process.stdin.write(json.dumps([str(path) for path in map_files]).encode() + b"\n")
            self.process.stdin.flush()

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()
        self._lock.release()
        self._scratch.cleanup()


class Bake:
    """One atlas being baked."""

    def __init__(self, baker: Baker, entry: CacheEntry, bsp: bytes | bytearray, seconds: float) -> None:
        self._baker, self._entry, self._seconds = baker, entry, seconds
        self._deadline = time.monotonic() + seconds
        try:
            baker.hand_over(bsp, entry.map_files)
        except OSError:
            baker.close()
            raise

    def finished(self, wait: float = 0) -> bool:
        """True once the atlas is in the cache. Raises CobotError if it never will be."""
        process = self._baker.process
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(wait)
        if process.returncode is None:
            if time.monotonic() > self._deadline:
                raise CobotError(f"baking took over {self._seconds:g} s (limits.bake_seconds)")
            return False
        lines = self._baker.errors.read_text(encoding="utf-8", errors="replace").splitlines()
        if (status := process.returncode) < 0:
            raise BakeInterrupted(f"the baker was killed by signal {-status}")
        if status:
            reason = lines[-1] if lines else f"the baker ended with code {status}"
            raise CobotError(reason) if status == BAD_MAP_STATUS else BakeInterrupted(reason)
        if lines and self._entry.map_files:
            log.warning("baked without the admin's files", reason=lines[-1])
        self._baker.result.replace(self._entry.path)
        return True

    def close(self) -> None:
        self._baker.close()


def remove_abandoned_bakes(folder: Path) -> None:
    """A baker clears up after a killed brain, unless both were killed together."""
    for scratch in folder.glob(f"{SCRATCH_PREFIX}*"):
        lock = scratch / SCRATCH_LOCK
        with contextlib.suppress(OSError):  # such as filelock's Timeout: that brain lives
            if lock.exists() or time.time() - scratch.stat().st_mtime > UNLOCKED_SECONDS:
                FileLock(lock).acquire(blocking=False).lock.release()
                shutil.rmtree(scratch)
