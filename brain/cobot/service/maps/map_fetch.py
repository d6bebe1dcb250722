"""Fetches one map from a game server, a chunk at a time."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from cobot.wire.messages import Hello, MapChunk, NeedMap

STALLED_SECONDS = 10.0  # a fetch with no progress for this long gives way to the next

Ask = Callable[[bytes, NeedMap], None]


@dataclass
class MapFetch:
    ask: Ask
    peer: bytes
    hello: Hello
    cycle_map: int = 0  # as in NeedMap
    bsp: bytearray = field(default_factory=bytearray)
    progressed: float = field(default_factory=time.monotonic)

    @property
    def stalled(self) -> bool:
        return time.monotonic() - self.progressed > STALLED_SECONDS

    def request(self) -> None:
        self.ask(self.peer, NeedMap(self.hello.epoch, len(self.bsp), self.cycle_map))

    def receive(self, peer: bytes, chunk: MapChunk) -> bool:
        """Takes the chunk if it is the one asked for. True when there is no more to fetch."""
        wanted = (self.peer, self.hello.epoch, self.cycle_map, len(self.bsp))
        if (peer, chunk.epoch, chunk.cycle_map, chunk.offset) != wanted:
            return False
        self.bsp += chunk.data
        self.progressed = time.monotonic()
        size = self.hello.cycle[self.cycle_map - 1].size if self.cycle_map else self.hello.map_bytes
        if more := bool(chunk.data) and len(self.bsp) < size:
            self.request()
        return not more
