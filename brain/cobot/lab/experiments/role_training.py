"""Learns role tables from recordings."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from cobot.lab.recorded_encounters import Ended, read_encounters
from cobot.service.storage.recorded_settings import recorded_teams
from cobot.social.diagrams.cells import distribution_of
from cobot.social.diagrams.generalisation import generalise
from cobot.social.diagrams.learning import Case, pool_case
from cobot.social.diagrams.models import compile_tables
from cobot.social.diagrams.tables import CaseCounts, RoleTables
from cobot.support.errors import CobotError
from cobot.support.files import errors_naming
from cobot.wire.recording import Recording


def cases_in(recording: Recording) -> Iterator[Case]:
    """Those of the sides that had the thesis's menu: a play's roles mean something else."""
    with errors_naming(recording.path):
        teams = recorded_teams(recording.header)
    with_plays = {side for side, team in teams.items() if team.social.menu == "plays"}
    for entry in read_encounters(recording):
        if isinstance(entry, Ended) and entry.team not in with_plays and entry.encounter.all_took_roles:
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
        raise CobotError(
            "these recordings hold no encounter with the thesis's roles: play with social.menu=thesis"
        )
    return compile_tables(generalise(pool.counts)), encounters
