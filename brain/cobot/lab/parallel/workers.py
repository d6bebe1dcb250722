"""Shares work out among processes, notices one that dies or hangs, and leaves nothing behind."""

import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, Self

from cobot.support.errors import CobotError, one_line

GRACE_SECONDS = 3.0
"""How long a worker has to close its files before it is killed."""
REPEAT_SECONDS = 0.1
"""A worker repeats an unchanged count no more often, since each report wakes its parent."""

Progress = Callable[[int], None]


class WorkError(CobotError):
    def __init__(self, index: int, reason: str) -> None:
        super().__init__(reason)
        self.index = index


class Terminated(SystemExit):
    """The process was told to end by a signal, as opposed to code that called `sys.exit`."""


def exit_on_sigterm() -> AbstractContextManager[None]:
    """Makes SIGTERM and a closed terminal unwind the stack, as Ctrl-C does."""

    def unwind(number: int, _: object) -> None:
        raise Terminated(128 + number)

    return _handling(unwind, "SIGTERM", "SIGHUP")


@contextmanager
def _handling(handler: Any, *names: str) -> Iterator[None]:
    """Only the main thread can handle signals, and Windows lacks some."""
    with ExitStack() as restore:
        for name in names:
            if hasattr(signal, name) and threading.current_thread() is threading.main_thread():
                number = getattr(signal, name)
                restore.callback(signal.signal, number, signal.signal(number, handler))
        yield


@dataclass
class _Assignment:
    """The item that a worker has in hand."""

    index: int
    heard_at: float


class WorkerPool:
    """At most `jobs` processes, started when they are needed and kept for the next work."""

    def __init__(self, jobs: int, timeout: float) -> None:
        self._jobs, self._timeout = jobs, timeout
        self._pipes: list[Connection] = []
        self._resources = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pipes.clear()
        self._resources.close()

    def run_all(
        self, function: Callable[..., Any], work: Sequence[tuple[Any, ...]], progress: Progress
    ) -> list[Any]:
        """Calls `function(*arguments, report)` for each item of work, and returns the results in order.

        A call must `report` how far it has come at least every `timeout` seconds; `progress` is told the
        sum. The first failure stops all workers. Their temporary files go with them.
        """
        try:
            while len(self._pipes) < min(self._jobs, len(work)):
                self._pipes.append(self._resources.enter_context(_worker()))
            return _run_all(
                self._pipes, [(function, arguments) for arguments in work], progress, self._timeout
            )
        except BaseException:
            self.close()
            raise


def _run_all(pipes: list[Connection], work: Sequence[Any], progress: Progress, timeout: float) -> list[Any]:
    waiting = iter(range(len(work)))
    assigned: dict[Connection, _Assignment] = {}
    results: list[Any] = [None] * len(work)
    done = [0] * len(work)

    def hand_out(pipe: Connection) -> None:
        if (index := next(waiting, None)) is not None:
            assigned[pipe] = _Assignment(index, time.monotonic())
            with suppress(ConnectionError):  # The next read from the pipe reports it.
                pipe.send(work[index])

    for pipe in pipes:
        hand_out(pipe)
    while assigned:
        ready = wait(list(assigned), timeout=min(timeout, 1.0))
        for pipe, assignment in list(assigned.items()):
            if pipe not in ready:
                if time.monotonic() - assignment.heard_at > timeout:
                    raise WorkError(assignment.index, f"its process hung for {timeout:g} s")
                continue
            assignment.heard_at = time.monotonic()
            match _receive(pipe):
                case "progress", count if count != done[assignment.index]:
                    done[assignment.index] = count
                    progress(sum(done))
                case "failure", reason:
                    raise WorkError(assignment.index, reason)
                case "result", result:
                    results[assigned.pop(pipe).index] = result
                    hand_out(pipe)
    return results


def _receive(pipe: Connection) -> Any:
    try:
        return pipe.recv()
    except (EOFError, ConnectionError):
        return "failure", "its process died"


@contextmanager
def _worker() -> Iterator[Connection]:
    context = multiprocessing.get_context("spawn")
    near, far = context.Pipe()
    with ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="cobot-"))
        process = context.Process(target=_work, args=(far, scratch), daemon=True)
        # A child inherits this, so even while it is starting only its parent answers Ctrl-C.
        with far, _handling(signal.SIG_IGN, "SIGINT"):
            process.start()
        stack.callback(_stop, process)
        yield stack.enter_context(near)


def _stop(process: BaseProcess) -> None:
    process.terminate()
    process.join(GRACE_SECONDS)
    process.kill()
    process.join()


def _reporter(pipe: Connection) -> Progress:
    told, due = None, 0.0

    def report(count: int) -> None:
        nonlocal told, due
        if count != told or time.monotonic() > due:
            told, due = count, time.monotonic() + REPEAT_SECONDS
            pipe.send(("progress", count))

    return report


def _work(pipe: Connection, scratch: str) -> None:
    tempfile.tempdir = scratch
    os.dup2(2, 1)  # Standard output is the parent's, and may be JSON.
    with exit_on_sigterm(), suppress(EOFError, ConnectionError):
        while True:
            function, arguments = pipe.recv()
            try:
                pipe.send(("result", function(*arguments, _reporter(pipe))))
            except (CobotError, OSError) as error:
                pipe.send(("failure", one_line(error)))
    if (parent := multiprocessing.parent_process()) and wait([parent.sentinel], GRACE_SECONDS):
        shutil.rmtree(scratch, ignore_errors=True)  # The parent was killed before it could.
