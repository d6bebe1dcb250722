"""`cobot train`: learns from a folder of recordings."""

from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from cobot.cli.output import JsonFlag, checked_out_file, print_json
from cobot.cli.progress import progress
from cobot.cli.training import aim, detector, plays
from cobot.cli.training.options import Out
from cobot.support.files import write_whole

app = typer.Typer()
train_app = typer.Typer(no_args_is_help=True, help="Learn from a folder of recordings.")
app.add_typer(train_app, name="train")
train_app.add_typer(aim.app)
train_app.add_typer(detector.app)
train_app.add_typer(plays.app)


@train_app.command()
def roles(
    folder: Annotated[
        Path,
        typer.Argument(help="Recordings, best of `match --as cobot:roles=random,social.menu=thesis`."),
    ],
    out: Out = None,
    as_json: JsonFlag = False,
) -> None:
    """Learn who should storm and who suppress. `cobot store use` puts the result, roles.tables, in play."""
    from cobot.lab.experiments.role_training import train_roles
    from cobot.social.diagrams.tables import RoleTables
    from cobot.wire.recording import recordings_in

    files = recordings_in(folder)
    out = checked_out_file(out or folder / "roles.tables", "role model", RoleTables.load)
    with progress() as show:
        read = count(1)
        tables, encounters = train_roles(files, lambda: show("Learning", next(read), len(files) + 1))
    write_whole(out, tables.packed)
    if as_json:
        print_json({"model": str(out), "recordings": len(files), "encounters": encounters})
    else:
        print(f"Learned from {encounters} encounters in {len(files)} recordings, and wrote {out}.")
