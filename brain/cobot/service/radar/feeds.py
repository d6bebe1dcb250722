"""Holds frames until the page fetches them: the newest of a live game, or all of a recording's."""

import tempfile
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import zstandard

from cobot.mind.events import Journal, Note
from cobot.mind.team import TeamMind
from cobot.service.radar.frames import FrameBuilder
from cobot.service.radar.negotiations import Mark
from cobot.service.radar.trust_arrows import RecordedTrustArrows, TrustArrows
from cobot.social.society import Society
from cobot.wire.messages import Hello, Orders, Tick
from cobot.world.atlas import Atlas

FRAME_SECONDS = 0.2  # of game time between frames
PART_FRAMES = 25  # a recording's frames are stored and fetched this many at a time
VIEWER_TIMEOUT = 3.0  # seconds without a request from the page, after which live frames are no longer built


class Feed(ABC):
    """The frames of one server on one map.

    The daemon's thread calls `journal`, `follow` and `end`. The web server's calls `summary` and `frames`.
    """

    def __init__(self, hello: Hello, atlas: Atlas, trust: TrustArrows, journal: Journal) -> None:
        self.map, self.atlas = hello.map, atlas
        self.journal = self._note
        self.ended = False
        self._builder = FrameBuilder(trust)
        self._daemon_journal = journal
        self._last_frame_time = -FRAME_SECONDS

    def follow(self, tick: Tick, orders: Orders, minds: Sequence[TeamMind]) -> None:
        self._builder.follow(tick, orders, minds)
        if abs(tick.time - self._last_frame_time) > 0.9 * FRAME_SECONDS:  # the gap between ticks varies
            self._last_frame_time = tick.time
            self._take_frame(tick)

    def end(self) -> None:
        self.ended = True

    def _note(self, note: Note) -> None:
        self._daemon_journal(note)
        if mark := self._builder.note(note):
            self._mark(mark)

    @abstractmethod
    def _mark(self, mark: Mark) -> None: ...

    @abstractmethod
    def _take_frame(self, tick: Tick) -> None: ...

    @abstractmethod
    def summary(self) -> dict[str, Any]: ...

    @abstractmethod
    def frames(self, part: int) -> bytes:
        """A JSON list, which is empty if there is nothing to show yet."""


class LiveFeed(Feed):
    """Builds frames only while a page is asking for them, and keeps only the newest."""

    def __init__(self, hello: Hello, atlas: Atlas, society: Society, journal: Journal) -> None:
        super().__init__(hello, atlas, TrustArrows(society), journal)
        self._newest = b""
        self._viewed_until = 0.0
        self._last_heard = time.monotonic()

    def summary(self) -> dict[str, Any]:
        return {"live": True, "silent_seconds": time.monotonic() - self._last_heard}

    def frames(self, part: int) -> bytes:
        self._viewed_until = time.monotonic() + VIEWER_TIMEOUT
        return b"[%b]" % self._newest

    def _mark(self, mark: Mark) -> None:
        """A live game has no timeline."""

    def _take_frame(self, tick: Tick) -> None:
        self._last_heard = time.monotonic()
        self._newest = self._builder.frame() if self._last_heard < self._viewed_until else b""


class RecordedFeed(Feed):
    """Keeps every frame in a temporary file, so that memory does not grow with the recording."""

    def __init__(self, hello: Hello, atlas: Atlas, society: Society, journal: Journal) -> None:
        super().__init__(hello, atlas, RecordedTrustArrows(society), journal)
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 - open until `close`
        self._lock = threading.Lock()
        self._offsets = [0]  # in the file: where each part begins, and where the last one ends
        self._unstored: list[bytes] = []
        self._stored = 0
        self._round = -1
        self._marks: list[dict[str, Any]] = []  # each a `Mark`, and the frame that it is `at`

    def summary(self) -> dict[str, Any]:
        complete, stored = self.ended, self._stored
        return {
            "live": False,
            "complete": complete,
            "frames": stored,
            "part_frames": PART_FRAMES,
            "frame_seconds": FRAME_SECONDS,
            "marks": [mark for mark in self._marks[:] if mark["at"] < stored],
        }

    def frames(self, part: int) -> bytes:
        with self._lock:
            if part + 1 >= len(self._offsets):
                return b"[]"
            start = self._file.seek(self._offsets[part])
            return zstandard.decompress(self._file.read(self._offsets[part + 1] - start))

    def end(self) -> None:
        self._store()
        super().end()

    def close(self) -> None:
        self._file.close()

    def _mark(self, mark: Mark) -> None:
        self._marks.append(mark._asdict() | {"at": self._stored + len(self._unstored)})

    def _take_frame(self, tick: Tick) -> None:
        if tick.game.round != self._round:
            self._round = tick.game.round
            self._mark(Mark("round", "", 0))
        self._unstored.append(self._builder.frame(follows_last=bool(self._unstored)))
        if len(self._unstored) == PART_FRAMES:
            self._store()

    def _store(self) -> None:
        part, self._unstored = self._unstored, []
        with self._lock:
            self._file.seek(self._offsets[-1])
            self._file.write(zstandard.compress(b"[%b]" % b",".join(part), 1))
            self._offsets.append(self._file.tell())
        self._stored += len(part)
