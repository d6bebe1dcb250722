"""Bakes the maps of each server's cycle, one at a time, before they are played."""

import zlib
from collections.abc import Iterator

from cobot.service.maps.atlas_cache import AtlasCache
from cobot.service.maps.bake_process import Bake
from cobot.service.maps.map_fetch import Ask, MapFetch
from cobot.service.monitoring.logs import log
from cobot.support.errors import CobotError
from cobot.wire.messages import MAX_MAP_BYTES, Hello, MapChunk

MOST_TRIED = 4096


class CycleBaker:
    def __init__(self, cache: AtlasCache, ask: Ask) -> None:
        self._cache, self._ask = cache, ask
        self._servers: dict[bytes, Iterator[MapFetch]] = {}  # each one's maps that are still to be looked at
        self._fetch: MapFetch | None = None
        self._bake: tuple[str, Bake] | None = None
        # By name and size. A map that cannot be baked, or that the cache has no room for, is not tried twice.
        self._tried: set[tuple[str, int]] = set()

    def enter(self, peer: bytes, hello: Hello) -> None:
        if hello.cycle:
            numbers = range(1, len(hello.cycle) + 1)
            self._servers[peer] = (MapFetch(self._ask, peer, hello, number) for number in numbers)

    def leave(self, peer: bytes) -> None:
        self._servers.pop(peer, None)
        if self._fetch and self._fetch.peer == peer:
            self._fetch = None

    def receive(self, peer: bytes, chunk: MapChunk) -> None:
        if not (fetch := self._fetch) or not fetch.receive(peer, chunk):
            return
        self._fetch, wanted = None, fetch.hello.cycle[fetch.cycle_map - 1]
        if len(self._tried) >= MOST_TRIED:
            self._tried.clear()
        self._tried.add((wanted.name, wanted.size))
        try:
            entry = self._cache.entry_for(wanted.name, zlib.crc32(fetch.bsp), len(fetch.bsp))
            self._bake = wanted.name, self._cache.bake(entry, fetch.bsp, urgent=False)
        except OSError as error:
            log.warning("cannot bake ahead", map=wanted.name, reason=str(error))

    def advance(self) -> None:
        """Does one small step, since ticks wait meanwhile."""
        if self._bake:
            self._collect(*self._bake)
        elif self._fetch and self._fetch.stalled:
            self.leave(self._fetch.peer)
        elif self._servers and not self._fetch:
            peer = next(iter(self._servers))
            fetches = self._servers.pop(peer)
            if fetch := next(fetches, None):
                self._servers[peer] = fetches  # Servers take turns.
                self._fetch_unless_baked(fetch)

    def close(self) -> None:
        if self._bake:
            self._bake[1].close()
        self._bake = None

    def _fetch_unless_baked(self, fetch: MapFetch) -> None:
        wanted = fetch.hello.cycle[fetch.cycle_map - 1]
        if wanted.size > MAX_MAP_BYTES or (wanted.name, wanted.size) in self._tried:
            return
        if not self._cache.seems_to_hold(wanted.name, wanted.size):
            self._fetch = fetch
            fetch.request()

    def _collect(self, name: str, bake: Bake) -> None:
        try:
            if not bake.finished():
                return
            log.info("baked ahead", map=name)
        except (CobotError, OSError) as error:
            log.warning("cannot bake ahead", map=name, reason=str(error))
        self.close()
