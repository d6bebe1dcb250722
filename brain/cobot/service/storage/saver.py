"""Saves what a brain learns, on a thread of its own, so that no tick waits for the disk."""

import os
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import NamedTuple

from cobot.service.monitoring.logs import log
from cobot.service.storage.store import Store
from cobot.social.society import Changes, Society
from cobot.support.errors import CobotError

RETRY_SECONDS = 1.0  # how often a failed save is tried again, and a deleted file is noticed


class _Request(NamedTuple):
    changes: Changes
    rounds: int  # that have ended since the brain started
    last: bool


class Saver:
    """Is the only brain to learn into the store until it is closed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._requests = SimpleQueue[_Request]()
        self._rounds = 0
        self.failure: str | None = None
        """Why the latest save failed. None if it did not."""
        with ExitStack() as stack:
            stack.enter_context(store.claimed())
            store.write()  # A store that cannot be written is refused now, before there is anything to lose.
            self.society: Society = store.load()
            self._claim = stack.pop_all()
        self._thread = threading.Thread(target=self._run, name="saver", daemon=True)
        self._thread.start()

    def save_round(self) -> None:
        self._rounds += 1
        self._requests.put(_Request(self.society.take_changes(), self._rounds, last=False))

    def close(self) -> None:
        """Saves once more and waits. If that fails, writes the store to another file and raises."""
        if not self._thread.is_alive():
            return
        with self._claim:
            self._requests.put(_Request(self.society.take_changes(), self._rounds, last=True))
            self._thread.join()
        if self.failure:
            raise CobotError(f"{self.failure}. {self._rescue()}")

    def _run(self) -> None:
        rounds, last = 0, False
        while not last:
            batch = []
            with suppress(Empty):
                batch.append(self._requests.get(timeout=RETRY_SECONDS))
                while True:  # Rounds that ended during the previous write share this one.
                    batch.append(self._requests.get_nowait())
            if batch:
                _, rounds, last = batch[-1]
            if deleted := not os.path.exists(self._store.path):  # noqa: PTH110 (this one never raises)
                with suppress(CobotError, OSError):  # Succeeds if the lock's file was deleted too.
                    self._claim.enter_context(self._store.claimed())
            if batch or deleted or self.failure:
                self._write([request.changes for request in batch], rounds)

    def _write(self, changes: list[Changes], rounds: int) -> None:
        try:
            self._store.write(*changes)
        except Exception as error:  # The store keeps these changes for its next write.
            if changes or not self.failure:
                log.error("store not saved", reason=str(error))
            self.failure = str(error) or repr(error)
        else:
            self.failure = None
            log.info("store saved", rounds=rounds)

    def _rescue(self) -> str:
        """Writes the store beside its file or else in the temporary folder, and says which."""
        path = self._store.path
        name = f"{path.stem}-rescued-{time.strftime('%Y%m%d-%H%M%S')}{path.suffix}"
        for beside in (True, False):
            with suppress(CobotError, OSError):
                file = Path(path.parent if beside else tempfile.mkdtemp(prefix="cobot-"), name)
                self._store.backup(file)
                return f"The whole store was written to {file} instead"
        return "What the bots learned since the last save is lost"
