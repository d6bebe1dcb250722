"""Where a server waits between its Hello and its Welcome, while its map is fetched and baked."""

import time
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from cobot.service.maps.atlas_cache import AtlasCache
from cobot.service.maps.bake_process import Bake, BakeInterrupted, CacheEntry
from cobot.service.maps.map_fetch import Ask, MapFetch
from cobot.service.monitoring.logs import log
from cobot.support.errors import CobotError
from cobot.wire.messages import Hello, MapChunk, NeedMap
from cobot.world.atlas import Atlas

RETRY_SECONDS = 600.0  # a map that failed to bake is refused for this long without another try
INTERRUPTED_WAITS = (0.0, 5.0, 15.0, 60.0, RETRY_SECONDS)  # the same, after each interruption in a row


@dataclass
class _Job:
    """The map that is being fetched, and then baked."""

    fetch: MapFetch
    entry: CacheEntry
    bake: Bake | None = None


@dataclass
class MapQueue:
    """Works on one map at a time, which bounds memory, and bakes a map once however many wait for it."""

    cache: AtlasCache
    ask: Ask
    admit: Callable[[bytes, Hello, Atlas, bytes], None]
    refuse: Callable[[bytes, int, str], None]
    waiting: dict[bytes, tuple[Hello, CacheEntry]] = field(default_factory=dict)
    _job: _Job | None = None
    _keeps_warm: bool = False
    _failed: dict[CacheEntry, tuple[float, str]] = field(default_factory=dict)
    _interruptions: Counter[CacheEntry] = field(default_factory=Counter)

    @property
    def busy(self) -> bool:
        return bool(self.waiting or self._job)

    def keep_warm(self) -> None:
        self._keeps_warm = True
        try:
            self.cache.warm_up()
        except OSError as error:
            log.warning("cannot start the baker", reason=str(error))

    def enter(self, peer: bytes, hello: Hello) -> None:
        entry = self.cache.entry_for(hello.map, hello.map_crc, hello.map_bytes)
        now = time.monotonic()
        self._failed = {entry: failure for entry, failure in self._failed.items() if failure[0] > now}
        if loaded := self.cache.load(entry):
            self.admit(peer, hello, *loaded)
        elif entry in self._failed:
            self.refuse(peer, hello.epoch, self._failed[entry][1])
        else:
            self.waiting[peer] = hello, entry

    def remind(self, peer: bytes) -> None:
        """Asks this server again for the next chunk of its map, or tells it that it has only to wait."""
        if (job := self._job) and job.fetch.peer == peer and not job.bake:
            job.fetch.request()
        else:
            hello, _ = self.waiting[peer]
            self.ask(peer, NeedMap(hello.epoch, hello.map_bytes))

    def leave(self, peer: bytes) -> None:
        """A bake that has begun runs on: the server's map cycle will bring that map back."""
        self.waiting.pop(peer, None)
        if (job := self._job) and job.fetch.peer == peer and not job.bake:
            self._job = None

    def receive(self, peer: bytes, chunk: MapChunk) -> None:
        if not (job := self._job) or job.bake or not job.fetch.receive(peer, chunk):
            return
        hello, bsp = job.fetch.hello, job.fetch.bsp
        if (len(bsp), zlib.crc32(bsp)) != (hello.map_bytes, hello.map_crc):
            self.leave(peer)
            self.refuse(peer, chunk.epoch, "the map that arrived does not match its checksum")
        else:
            log.info("baking", map=hello.map)
            job.bake = self.cache.bake(job.entry, bsp)
            bsp.clear()

    def advance(self) -> None:
        if (job := self._job) and job.bake:
            self._collect(job, job.bake)
        elif job and job.fetch.stalled:
            self.leave(job.fetch.peer)
        if not self._job and self.waiting:
            peer, (hello, entry) = next(iter(self.waiting.items()))
            self._job = _Job(MapFetch(self.ask, peer, hello), entry)
            self.remind(peer)

    def close(self) -> None:
        if self._job and self._job.bake:
            self._job.bake.close()
        self._job = None

    def _collect(self, job: _Job, bake: Bake) -> None:
        name = job.fetch.hello.map
        try:
            if not bake.finished():
                return
            log.info("baked", map=name, seconds=round(time.monotonic() - job.fetch.progressed, 1))
            del self._interruptions[job.entry]
        except (BakeInterrupted, OSError) as error:
            wait = INTERRUPTED_WAITS[min(self._interruptions[job.entry], len(INTERRUPTED_WAITS) - 1)]
            self._interruptions[job.entry] += 1
            log.warning("bake interrupted", map=name, reason=str(error), retry_seconds=wait)
            self._failed[job.entry] = time.monotonic() + wait, f"baking the map was interrupted: {error}"
        except CobotError as error:
            self._failed[job.entry] = time.monotonic() + RETRY_SECONDS, f"the map cannot be baked: {error}"
        self.close()
        for peer, (hello, entry) in list(self.waiting.items()):
            if entry == job.entry:
                del self.waiting[peer]
                self.enter(peer, hello)
        if self._keeps_warm:
            self.keep_warm()
