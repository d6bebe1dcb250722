"""Learns role tables from recordings."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from cobot.lab.recorded_encounters import Ended, read_encounters
from cobot.social.diagrams.cells import distribution_of
from cobot.social.diagrams.generalisation import generalise
from cobot.social.diagrams.learning import Case, pool_case
from cobot.social.diagrams.models import compile_tables
from cobot.social.diagrams.tables import CaseCounts, RoleTables
from cobot.support.errors import CobotError
from cobot.wire.recording import Recording


def cases_in(recording: Recording) -> Iterator[Case]:
    for entry in read_encounters(recording):
        if isinstance(entry, Ended) and entry.encounter.all_took_roles:
            yield entry.encounter.case(distribution_of(list(entry.encounter.ordered.values())))


def train_roles(files: Sequence[Path], progress: Callable[[], None] = lambda: None) -> tuple[RoleTables, int]:
    """The compiled tables, and how many encounters they rest on. `progress` is called after each file."""
    pool, blank, encounters = CaseCounts(), RoleTables.blank(), 0
    for file in files:
        for case in cases_in(Recording(file)):
            pool_case(pool, blank, case)
            encounters += 1
        progress()
    if not encounters:
        raise CobotError("these recordings hold no encounter in which the bots had roles")
    return compile_tables(generalise(pool.counts)), encounters
