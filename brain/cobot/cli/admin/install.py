"""`cobot install`, `uninstall` and `doctor`: looking after a game server's folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from cobot.admin.doctor.problem import Problem
from cobot.cli.output import JsonFlag, print_json

app = typer.Typer()
ServerFolder = Annotated[Path, typer.Argument(metavar="DIR", help="The folder that holds cstrike/.")]


@app.command()
def install(
    folder: ServerFolder,
    standalone: Annotated[
        bool, typer.Option("--standalone", help="Take the place of whatever liblist.gam loads.")
    ] = False,
    library: Annotated[Path | None, typer.Option(help="Install this build of the bridge.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Put the bridge in a game server, or upgrade it. Safe to repeat."""
    from rich.console import Console

    from cobot.admin import install as installer
    from cobot.admin.doctor.diagnosis import diagnose

    with Console(stderr=True).status("Installing (the first time, this may build the bridge)"):
        done = installer.install(folder, library, standalone)
    problems = diagnose(folder, ask_brain=False)
    mode = "stand-alone" if done.standalone else "under Metamod"
    summary = (
        f"Installed {done.library} for {done.server.engine}, {mode}, from {done.loaded_from.name}.\n"
        "Run `cobot serve`, and start or restart the game server."
    )
    _report(problems, summary, as_json, engine=done.server.engine, standalone=done.standalone)


@app.command()
def uninstall(folder: ServerFolder, as_json: JsonFlag = False) -> None:
    """Take the bridge out of a game server, and restore the file that was edited."""
    from cobot.admin import install as installer

    kept = [str(file) for file in installer.uninstall(folder)]
    summary = "\n".join(["The bridge is removed.", *(f"Kept your {file}" for file in kept)])
    _report([], summary, as_json, kept=kept)


@app.command()
def doctor(folder: ServerFolder, as_json: JsonFlag = False) -> None:
    """Explain why a game server has no bots. Exits with 1 if anything is wrong."""
    from cobot.admin.doctor.diagnosis import diagnose

    problems = diagnose(folder)
    _report(problems, f"Problems found: {len(problems) or 'none'}.", as_json)
    raise typer.Exit(1 if problems else 0)


def _report(problems: Sequence[Problem], summary: str, as_json: bool, **more: object) -> None:
    if as_json:
        print_json({"problems": [{**vars(each), "file": str(each.file)} for each in problems], **more})
    else:
        print(*problems, summary, sep="\n")
