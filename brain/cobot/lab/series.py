"""Plays many matches in worker processes, and leaves nothing behind however it ends."""

import multiprocessing
import os
import signal
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

import numpy as np

from cobot.admin.build import Built
from cobot.errors import CobotError
from cobot.lab.match import MatchResult, MatchSpec, play_match, prepare
from cobot.lab.server import PATIENCE_SECONDS
from cobot.wire.messages import Team

BRAIN_PATIENCE_SECONDS = 2 * PATIENCE_SECONDS
"""A worker reports each game second, and notices a hung server itself. Silence is a hung brain."""
GRACE_SECONDS = 3.0
"""For a worker to close its recording before it is killed."""

Player = Callable[[MatchSpec, Built, Callable[[int], None]], MatchResult]


def schedule(
    template: MatchSpec, maps: Sequence[str], sides: Sequence[Team], matches: int
) -> list[MatchSpec]:
    """So many matches on each map, taking the sides in turn.

    A match's seed follows from the template's, its map and its number, whatever else is played.
    """

    def seed(name: str, number: int) -> int:
        sequence = np.random.SeedSequence([template.seed, zlib.crc32(name.encode()), number])
        return int(sequence.generate_state(1)[0]) >> 8  # A cvar is a float, with 24 exact bits.

    return [
        replace(template, map=name, side=sides[number % len(sides)], seed=seed(name, number))
        for name in maps
        for number in range(matches)
    ]


def play_series(
    specs: Sequence[MatchSpec],
    *,
    jobs: int | None = None,
    progress: Callable[[int], None] = lambda rounds: None,
    patience: float = BRAIN_PATIENCE_SECONDS,
) -> list[MatchResult]:
    """The results in the order of `specs`; `progress` is told the rounds played so far.

    The first failure ends the series. Matches that learn into a store are played one at a time.
    """
    jobs = 1 if any(spec.store for spec in specs) else jobs or len(os.sched_getaffinity(0))
    with exit_on_sigterm():
        work = [(spec, prepare(spec)) for spec in specs]
        return share_out(work, play_match, jobs, progress, patience)


@contextmanager
def exit_on_sigterm() -> Iterator[None]:
    """Makes SIGTERM and a closed terminal unwind the stack, as Ctrl-C does."""
    with ExitStack() as restore:
        for number in (signal.SIGTERM, signal.SIGHUP):
            before = signal.signal(number, lambda number, _: sys.exit(128 + number))
            restore.callback(signal.signal, number, before)
        yield


@dataclass
class _Turn:
    """The match that a worker is playing."""

    index: int
    heard_at: float


def share_out(
    work: Sequence[tuple[MatchSpec, Built]],
    play: Player,
    jobs: int,
    progress: Callable[[int], None],
    patience: float,
) -> list[MatchResult]:
    waiting = iter(range(len(work)))
    turns: dict[Connection, _Turn] = {}
    results: dict[int, MatchResult] = {}
    rounds = [0] * len(work)

    def hand_out(pipe: Connection) -> None:
        if (index := next(waiting, None)) is not None:
            turns[pipe] = _Turn(index, time.monotonic())
            pipe.send(work[index])

    def failure(turn: _Turn, reason: object) -> CobotError:
        spec = work[turn.index][0]
        return CobotError(f"the match on {spec.map} with seed {spec.seed} failed: {reason}")

    with _workers(min(jobs, len(work)), play) as pipes:
        for pipe in pipes:
            hand_out(pipe)
        while turns:
            ready = wait(list(turns), timeout=1.0)
            for pipe, turn in list(turns.items()):
                if pipe not in ready:
                    if time.monotonic() - turn.heard_at > patience:
                        raise failure(turn, f"the brain hung for {patience:g} s")
                    continue
                turn.heard_at = time.monotonic()
                match _receive(pipe):
                    case int(played):
                        rounds[turn.index] = played
                        progress(sum(rounds))
                    case str(reason):
                        raise failure(turn, reason)
                    case result:
                        results[turns.pop(pipe).index] = result
                        hand_out(pipe)
    return [results[index] for index in range(len(work))]


def _receive(pipe: Connection) -> int | str | MatchResult:
    """A count of rounds played, the reason for a failure, or the result."""
    try:
        message: int | str | MatchResult = pipe.recv()
    except (EOFError, ConnectionError):
        return "the brain's process died"
    return message


@contextmanager
def _workers(count: int, play: Player) -> Iterator[list[Connection]]:
    context = multiprocessing.get_context("spawn")
    with ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="cobot-"))
        pipes = []
        for _ in range(count):
            near, far = context.Pipe()
            process = context.Process(target=_work, args=(far, play, scratch), daemon=True)
            with far, _ignoring_ctrl_c():
                process.start()
            stack.callback(_stop, process)
            pipes.append(stack.enter_context(near))
        yield pipes


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """A child inherits this, so even while it is starting only its parent answers Ctrl-C."""
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _stop(process: BaseProcess) -> None:
    process.terminate()
    process.join(GRACE_SECONDS)
    process.kill()
    process.join()


def _work(pipe: Connection, play: Player, scratch: str) -> None:
    tempfile.tempdir = scratch
    os.dup2(2, 1)  # Whatever a brain prints must stay out of the JSON.
    with exit_on_sigterm(), suppress(EOFError, ConnectionError):
        while True:
            spec, built = pipe.recv()
            try:
                pipe.send(play(spec, built, pipe.send))
            except (CobotError, OSError) as error:
                pipe.send(str(error))
