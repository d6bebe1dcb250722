"""Reads recordings into rows, a tick at a time."""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from cobot.lab.export.encounters import EncounterRows
from cobot.lab.export.rounds_and_kills import RoundAndKillRows
from cobot.lab.export.rows import TABLES, Row
from cobot.lab.playback.brains import OfferedBrains, choose_brains
from cobot.lab.playback.replay import daemon_for, exchanges
from cobot.service.daemon_setup import Hooks
from cobot.support.files import expanded
from cobot.wire.messages import Team
from cobot.wire.recording import Recording, recordings_in


def read_tables(
    *paths: str | Path, t_brain: str | None = None, ct_brain: str | None = None
) -> dict[str, list[dict[str, Any]]]:
    """The tables of `cobot export`, by name, from recordings or folders of them. Each suits a DataFrame."""
    tables: dict[str, list[dict[str, Any]]] = {name: [] for name in TABLES.values()}
    for file in recordings_in(*map(expanded, paths)):
        for row in rows_of(file, {Team.T: t_brain, Team.CT: ct_brain}):
            tables[TABLES[type(row)]].append(row._asdict())
    return tables


def rows_of(
    file: Path, brains: OfferedBrains, on_mismatch: Callable[[Path], None] = lambda file: None
) -> Iterator[Row]:
    """Calls `on_mismatch` if a brain that played is not among `brains`, or the replay gives other orders."""
    recording, name = Recording(file), str(file)
    rounds_and_kills = RoundAndKillRows(name, recording.header.hello.map)
    chosen = choose_brains(recording.header, brains)
    with TemporaryFile() as spool:
        encounters = EncounterRows(name, spool, reproduced=not chosen.missing)
        with daemon_for(recording, Hooks(encounters.notes.append), make_brain=chosen.make_brain) as daemon:
            for tick, orders, recorded in exchanges(recording, daemon):
                yield from rounds_and_kills.rows(tick)
                encounters.follow(tick.game.round, rounds_and_kills.players, orders, recorded)
        yield from encounters.rows()
    if not encounters.reproduced:
        on_mismatch(file)
