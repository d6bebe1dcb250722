"""Plays one set-up: three against three, as terrorists, the same three characters throughout."""

import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from cobot.lab.contestants import Cobot, Contestant
from cobot.lab.experiments.setups import Setup
from cobot.lab.match import MatchResult, MatchSpec
from cobot.lab.sandbox.match import NAMES, play_sandbox
from cobot.lab.series import play_series, schedule
from cobot.mind.settings import TeamSettings
from cobot.service.store import Store
from cobot.social.tables import Tables
from cobot.wire.messages import Team

SIZE = 3
BOTS = tuple(sorted(NAMES[Team.T][:SIZE]))
"""The first is the trickster, when there is one."""
MATCH_ROUNDS = 25
BRISK = {"mp_freezetime": "1", "mp_round_restart_delay": "1"}
"""Shortens the pauses, in which nothing is decided."""


@dataclass(frozen=True)
class Conditions:
    server: Path | None
    """None is the sandbox."""
    map: str
    against: Contestant
    rounds: int
    seed: int = 0
    tables: Tables | None = None
    """In place of the shipped ones."""
    record: Path | None = None


def play(setup: Setup, conditions: Conditions, progress: Callable[[int], None]) -> list[MatchResult]:
    """Every set-up meets the same seeds. Money starts afresh with each match; trust and cases carry over."""
    with tempfile.TemporaryDirectory(prefix="cobot-") as scratch:
        store = Path(scratch, "store.sqlite")
        if tables := Tables.blank() if setup.blank else conditions.tables:
            with closing(Store(store)) as opened:
                opened.use_tables(tables)
        template = MatchSpec(
            server=conditions.server or Path(),
            map=conditions.map,
            us=Cobot(settings=TeamSettings(social=setup.social), names=BOTS),
            them=conditions.against,
            size=SIZE,
            seed=conditions.seed,
            cvars=BRISK,
            store=store,
            record=conditions.record,
            journal=True,
        )
        lengths = [min(MATCH_ROUNDS, left) for left in range(conditions.rounds, 0, -MATCH_ROUNDS)]
        specs = schedule(template, [conditions.map], [Team.T], len(lengths))
        specs = [replace(spec, rounds=rounds) for spec, rounds in zip(specs, lengths, strict=True)]
        if conditions.server:
            return play_series(specs, progress=progress)
        results = []
        for spec in specs:
            results.append(play_sandbox(spec))
            progress(sum(len(result.rounds) for result in results))
        return results
