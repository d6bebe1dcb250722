"""`cobot export`: recordings as tables."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cobot.cli.output import JsonFlag, output_folder, print_json
from cobot.cli.progress import Show, progress

if TYPE_CHECKING:
    from cobot.lab.export.rows import Row

app = typer.Typer()


@app.command()
def export(
    paths: Annotated[list[Path], typer.Argument(help="Recordings, or folders of them.")],
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder for the CSV files.")] = Path(
        "tables"
    ),
    force: Annotated[bool, typer.Option("--force", help="Replace tables that are there.")] = False,
    brain: Annotated[str | None, typer.Option("--t-brain", "--ct-brain", hidden=True)] = None,  # no effect
    as_json: JsonFlag = False,
) -> None:
    """Turn recordings into tables of rounds, kills, encounters, roles and negotiations, as CSV files."""
    from cobot.lab.export.csv_files import write_csv_files
    from cobot.lab.export.tables import rows_of
    from cobot.wire.recording import Recording, recordings_in

    files, untold = recordings_in(*paths), list[Path]()

    def rows(show: Show) -> "Iterator[Row]":
        for done, file in enumerate(files):
            show("Reading", done, len(files))
            recording = Recording(file)
            if not recording.header.talk:
                untold.append(file)
            yield from rows_of(recording)

    with output_folder(out), progress(logged=False) as show:
        written = write_csv_files(rows(show), out, replace=force)
    if untold:
        print(
            f"Lies and votes are left empty for {len(untold)} of {len(files)} recordings, such as "
            f"{untold[0]}: they hold no talk. The release that made them can export theirs.",
            file=sys.stderr,
        )
    if as_json:
        counts = {file.stem: count for file, count in written.items()}
        print_json({"files": list(map(str, written)), "recordings": len(files), **counts})
    else:
        print("\n".join(f"{file}: {count} rows" for file, count in written.items()))
