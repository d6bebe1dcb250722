"""Shares work out among the workers of a Dask cluster, and gives a lost worker's items to another."""

import multiprocessing
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

from cobot.lab.parallel.workers import Progress, WorkerPool, WorkError
from cobot.support.errors import CobotError, missing_extra

CONNECT_SECONDS = 10
POLL_SECONDS = 1.0

_thread = threading.local()


class Cluster:
    """Calls `function(*arguments, report)` for each item, as a `WorkerPool` does, but on other machines."""

    def __init__(self, address: str, function: Callable[..., Any], timeout: float) -> None:
        try:
            import distributed
        except ImportError:
            raise missing_extra("a cluster needs Dask", "cluster") from None
        self._address, self._function, self._timeout = address, function, timeout
        with self._explained():
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        self._indexes: dict[Any, int] = {}  # by future
        self._done: dict[int, int] = {}  # by index
        self._waited = False
        self._topic = f"cobot-{self._client.id}"
        self._client.subscribe_topic(self._topic, self._note_progress)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def submit(self, index: int, arguments: tuple[Any, ...]) -> None:
        item = _Item(self._function, arguments, self._timeout, self._topic, index)
        with self._explained():
            self._indexes[self._client.submit(item, key=f"{self._topic}-{index}")] = index

    def results(self, progress: Progress) -> Iterator[tuple[int, Any]]:
        """Each item's index and result, as they come. More may be submitted meanwhile."""
        from distributed import wait

        told = 0
        while self._indexes:
            with self._explained(), self._client.as_current(), suppress(TimeoutError):
                self._mention_idleness()
                wait(list(self._indexes), POLL_SECONDS, return_when="FIRST_COMPLETED")
            for future in [future for future in self._indexes if future.done()]:
                index = self._indexes.pop(future)
                with self._explained():
                    kind, result, count = future.result()
                if kind == "failure":
                    raise WorkError(index, result)
                self._note_progress((0, (index, count)))
                yield index, result
            if told != (told := sum(self._done.copy().values())):
                progress(told)

    def _note_progress(self, event: tuple[float, tuple[int, int]]) -> None:
        """Keeps each item's highest count, so that the total never falls when an item is begun again."""
        index, count = event[1]
        self._done[index] = max(count, self._done.get(index, 0))

    def _mention_idleness(self) -> None:
        """Workers may be queueing for their machines, so having none is no error."""
        idle = not self._client.nthreads()
        if idle and not self._waited:
            print(f"Waiting for a worker to join {self._address}", file=sys.stderr)
        self._waited = idle

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Dask passes on whatever went wrong on any machine.
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise CobotError(f"cannot use the Dask cluster at {self._address!r}: {cause}") from None


class _Item:
    """One call, as Dask runs it. It runs in a child process, so that it gets a core and a hang is noticed."""

    def __init__(
        self,
        function: Callable[..., Any],
        arguments: tuple[Any, ...],
        timeout: float,
        topic: str,
        index: int,
    ) -> None:
        self._function, self._arguments, self._timeout = function, arguments, timeout
        self._topic, self._index, self._count = topic, index, 0

    def __call__(self) -> tuple[str, Any, int]:
        multiprocessing.current_process().daemon = False  # Or Dask's worker could not start a child.
        pool = vars(_thread).setdefault("pool", WorkerPool(1, self._timeout))
        try:
            (result,) = pool.run_all(self._function, [self._arguments], self._report)
        except WorkError as error:
            return "failure", str(error), self._count
        return "result", result, self._count

    def _report(self, count: int) -> None:
        from distributed import get_worker

        worker, self._count = get_worker(), count
        if worker.state.tasks[worker.get_current_task()].state == "cancelled":
            raise WorkError(self._index, "nobody is waiting for it")
        worker.log_event(self._topic, (self._index, count))
