"""Saves the society on a thread of its own, so that no tick waits for the disk."""

from concurrent.futures import Future, ThreadPoolExecutor

from cobot.service.logs import log
from cobot.service.store import Store
from cobot.social.society import Society


class Saver:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="saver")
        self._queued: Future[None] | None = None

    def save(self, society: Society) -> None:
        """Takes a snapshot now. It replaces one that is still queued, as it holds all that one did."""
        if self._queued:
            self._queued.cancel()
        self._queued = self._thread.submit(self._write, society.to_bytes())

    def close(self) -> None:
        self._thread.shutdown()

    def _write(self, snapshot: bytes) -> None:
        try:
            self._store.save(Society.from_bytes(snapshot))
        except Exception as error:  # the next round's save carries the same changes
            log.error("store not saved", reason=str(error))
