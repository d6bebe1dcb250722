"""Plans many matches and plays them in parallel."""

import os
import zlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cobot.errors import CobotError
from cobot.lab.match import MatchResult, MatchSpec, play_match, prepare
from cobot.lab.server import PATIENCE_SECONDS
from cobot.lab.workers import Progress, WorkError, exit_on_sigterm, share_out
from cobot.wire.messages import Team

BRAIN_PATIENCE_SECONDS = 2 * PATIENCE_SECONDS
"""A worker reports each game second, and notices a hung server itself. Silence is a hung brain."""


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
    progress: Progress = lambda rounds: None,
) -> list[MatchResult]:
    """The results in the order of `specs`; `progress` is told the rounds played so far.

    The first failure ends the series. Matches that learn into a store are played one at a time.
    """
    jobs = 1 if any(spec.store for spec in specs) else jobs or len(os.sched_getaffinity(0))
    with exit_on_sigterm():
        work = [(spec, prepare(spec)) for spec in specs]
        try:
            return share_out(play_match, work, jobs, progress, BRAIN_PATIENCE_SECONDS)
        except WorkError as error:
            spec = specs[error.index]
            raise CobotError(f"the match on {spec.map} with seed {spec.seed} failed: {error}") from None
