"""Plays one set-up: three against three, as terrorists, the same three characters throughout."""

import tempfile
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from cobot.lab.experiments.setups import Setup
from cobot.lab.matches.contestants import Cobot, Contestant
from cobot.lab.matches.match import MatchResult, MatchSpec
from cobot.lab.matches.series import play_series, schedule
from cobot.lab.sandbox.match import NAMES
from cobot.mind.settings import TeamSettings
from cobot.service.storage.store import Store
from cobot.social.diagrams.tables import RoleTables
from cobot.wire.messages import Team

SIZE = 3
BOTS = tuple(sorted(NAMES[Team.T][:SIZE]))
"""The first is the trickster, when there is one."""
MATCH_ROUNDS = 25
SHORT_PAUSES = {"mp_freezetime": "1", "mp_round_restart_delay": "1"}
"""Shortens the pauses, in which nothing is decided."""


@dataclass(frozen=True)
class Conditions:
    server: Path | None
    """None is the sandbox."""
    map: str
    against: Contestant
    rounds: int
    seed: int = 0
    tables: RoleTables | None = None
    """In place of the shipped ones."""
    record: Path | None = None
    scheduler: str | None = None
    jobs: int | None = None
    brain: str | None = None
    """The user's team brain for our side, as in `Cobot`."""


def play_together(
    setups: Sequence[Setup], conditions: Conditions, progress: Callable[[int], None]
) -> list[list[MatchResult]]:
    """Each set-up's matches follow one another, but the set-ups are played side by side."""
    with tempfile.TemporaryDirectory(prefix="cobot-") as scratch:
        plans = [_plan(setup, conditions, Path(scratch, f"{n}.sqlite")) for n, setup in enumerate(setups)]
        specs = [spec for plan in plans for spec in plan]
        results = iter(
            play_series(
                specs,
                jobs=conditions.jobs,
                scheduler=conditions.scheduler,
                sandbox=not conditions.server,
                progress=progress,
            )
        )
        return [list(islice(results, len(plan))) for plan in plans]


def _plan(setup: Setup, conditions: Conditions, store: Path) -> list[MatchSpec]:
    """Every set-up gets the same seeds. Money starts afresh with each match; trust and cases carry over."""
    if tables := RoleTables.blank() if setup.blank else conditions.tables:
        with closing(Store(store)) as opened:
            opened.use_tables(tables)
    template = MatchSpec(
        server=conditions.server or Path(),
        map=conditions.map,
        us=Cobot(
            settings=TeamSettings(social=setup.social), brain=conditions.brain, names=BOTS, label=setup.title
        ),
        them=conditions.against,
        size=SIZE,
        seed=conditions.seed,
        cvars=SHORT_PAUSES,
        store=store,
        record=conditions.record,
        journal=True,
    )
    lengths = [min(MATCH_ROUNDS, left) for left in range(conditions.rounds, 0, -MATCH_ROUNDS)]
    specs = schedule(template, [conditions.map], [Team.T], len(lengths))
    return [replace(spec, rounds=rounds) for spec, rounds in zip(specs, lengths, strict=True)]
