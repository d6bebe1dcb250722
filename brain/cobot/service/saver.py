"""Writes to the store on a thread of its own, so that no tick waits for the disk."""

from concurrent.futures import ThreadPoolExecutor

from cobot.service.logs import log
from cobot.service.store import Store
from cobot.social.society import Changes, Society
from cobot.support.errors import CobotError


class Saver:
    def __init__(self, store: Store, society: Society) -> None:
        self._store, self._society = store, society
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="saver")
        self._closed = False

    def save(self) -> None:
        self._thread.submit(self._write, self._society.take_changes())

    def close(self) -> None:
        """Saves once more, and waits for the disk."""
        if not self._closed:
            self._closed = True
            self.save()
            self._thread.shutdown()

    def _write(self, changes: Changes) -> None:
        try:
            self._store.write(changes)
        except CobotError as error:  # the store keeps these changes for its next write
            log.error("store not saved", reason=str(error))
