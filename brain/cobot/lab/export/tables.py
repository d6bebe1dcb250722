"""Reads recordings into rows, a tick at a time."""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from cobot.lab.export.encounters import Minutes
from cobot.lab.export.events import Chronicle
from cobot.lab.export.rows import TABLES, Row
from cobot.lab.playback.brains import Offered, cast_of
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
    file: Path, brains: Offered, unfaithful: Callable[[Path], None] = lambda file: None
) -> Iterator[Row]:
    """`unfaithful` is told if a brain that played is not among `brains`, or the orders are now others."""
    recording, name = Recording(file), str(file)
    chronicle = Chronicle(name, recording.header.hello.map)
    cast = cast_of(recording.header, brains)
    with TemporaryFile() as spool:
        minutes = Minutes(name, spool, faithful=not cast.missing)
        with daemon_for(recording, Hooks(minutes.notes.append), make_brain=cast.make_brain) as daemon:
            for tick, orders, recorded in exchanges(recording, daemon):
                yield from chronicle.rows(tick)
                minutes.follow(tick.game.round, chronicle.players, orders, recorded)
        yield from minutes.rows()
    if not minutes.faithful:
        unfaithful(file)
