"""Plans many matches and plays them in parallel, on this machine or on a cluster."""

import os
import sys
import zlib
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Self

import numpy as np

from cobot.lab.host.server import TIMEOUT_SECONDS
from cobot.lab.matches.match import MatchResult, MatchSpec, play_match, prepare
from cobot.lab.matches.worker_files import Play, keep_returned_files, play_on_worker, prepare_for_worker
from cobot.lab.parallel.cluster import Cluster
from cobot.lab.parallel.workers import Progress, WorkerPool, WorkError, exit_on_sigterm
from cobot.lab.sandbox.match import check_sandbox, play_sandbox
from cobot.support.errors import CobotError
from cobot.wire.messages import Team, Tick

BRAIN_TIMEOUT_SECONDS = 2 * TIMEOUT_SECONDS
"""A worker reports each game second and notices a hung server itself, so silence means a hung brain."""
TICKS_BETWEEN_REPORTS = 100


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


class MatchRunner:
    """Where matches are played: in `jobs` local processes, or on the Dask cluster with this `scheduler`."""

    def __init__(
        self, *, jobs: int | None = None, scheduler: str | None = None, sandbox: bool = False
    ) -> None:
        self._pool = WorkerPool(jobs or cores(), BRAIN_TIMEOUT_SECONDS)
        self._scheduler, self._sandbox = scheduler, sandbox

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()

    def play(self, specs: Sequence[MatchSpec], progress: Progress = lambda rounds: None) -> list[MatchResult]:
        """The results in the order of `specs`; `progress` is told the rounds played so far.

        Matches that learn into one store are played in turn. The first failure ends the series.
        """
        if self._sandbox:
            for spec in {spec.map: spec for spec in specs}.values():
                check_sandbox(spec)
        with exit_on_sigterm():
            if self._scheduler is not None:
                play = _play_sandbox if self._sandbox else _play_real
                try:
                    return _on_cluster(play, specs, self._scheduler, progress)
                except WorkError as error:
                    raise _failure(specs[error.index], error) from None
            results: dict[int, MatchResult] = {}
            for turn in zip_longest(*_queues(specs).values()):
                wave = [index for index in turn if index is not None]
                before = sum(len(result.rounds) for result in results.values())
                played = self._play_here([specs[index] for index in wave], before, progress)
                results.update(zip(wave, played, strict=True))
            return [results[index] for index in range(len(specs))]

    def _play_here(self, specs: list[MatchSpec], before: int, progress: Progress) -> list[MatchResult]:
        def report(rounds: int) -> None:
            progress(before + rounds)

        try:
            if self._sandbox:
                return self._pool.run_all(_play_sandbox, [(spec,) for spec in specs], report)
            return self._pool.run_all(play_match, [(spec, prepare(spec)) for spec in specs], report)
        except WorkError as error:
            raise _failure(specs[error.index], error) from None


def play_series(
    specs: Sequence[MatchSpec],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    sandbox: bool = False,
    progress: Progress = lambda rounds: None,
) -> list[MatchResult]:
    """Plays in a `MatchRunner` of its own."""
    with MatchRunner(jobs=jobs, scheduler=scheduler, sandbox=sandbox) as runner:
        return runner.play(specs, progress)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _failure(spec: MatchSpec, error: WorkError) -> CobotError:
    return CobotError(f"the match on {spec.map} with seed {spec.seed} failed: {error}")


def _queues(specs: Sequence[MatchSpec]) -> dict[Path | int, deque[int]]:
    """The specs' indexes, by the store that they learn into. One with no store has a queue to itself."""
    queues: dict[Path | int, deque[int]] = {}
    for index, spec in enumerate(specs):
        queues.setdefault(spec.store or index, deque()).append(index)
    return queues


def _on_cluster(
    play: Play, specs: Sequence[MatchSpec], address: str, progress: Progress
) -> list[MatchResult]:
    queues = _queues(specs)
    results: dict[int, MatchResult] = {}
    stores: dict[int, bytes | None] = {}

    def send_next(queue: deque[int]) -> None:
        if queue:
            index = queue.popleft()
            spec, stores[index] = prepare_for_worker(specs[index])
            cluster.submit(index, (play, spec, stores[index]))

    with Cluster(address, play_on_worker, BRAIN_TIMEOUT_SECONDS) as cluster:
        for queue in queues.values():
            send_next(queue)
        for index, (result, returned) in cluster.results(progress):
            keep_returned_files(specs[index], stores.pop(index), returned)
            results[index] = replace(result, spec=specs[index])
            send_next(queues[specs[index].store or index])
    return [results[index] for index in range(len(specs))]


def _play_real(spec: MatchSpec, progress: Progress) -> MatchResult:
    """A machine's first match builds and bakes. We report progress meanwhile, so it is not taken for hung."""
    with ThreadPoolExecutor(1) as pool:
        preparing = pool.submit(prepare, spec)
        while wait([preparing], timeout=1).not_done:
            progress(0)
    return play_match(spec, preparing.result(), progress)


def _play_sandbox(spec: MatchSpec, progress: Progress) -> MatchResult:
    def report(tick: Tick) -> None:
        if tick.seq % TICKS_BETWEEN_REPORTS == 0:
            progress(max(tick.game.round - 1, 0))

    result = play_sandbox(spec, observer=report)
    progress(len(result.rounds))
    return result
