"""`cobot bridge`: builds the library that goes into the game server."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from cobot.admin.targets import NATIVE, PLATFORMS
from cobot.cli.output import JsonFlag, print_json

app = typer.Typer()
bridge = typer.Typer(no_args_is_help=True, help="Build the library that goes into the game server.")
app.add_typer(bridge, name="bridge")


@bridge.command()
def build(
    out: Annotated[Path, typer.Option(help="The folder to put the library in.")] = Path("dist"),
    target: Annotated[str, typer.Option(help=f"{NATIVE}, {', '.join(PLATFORMS)}.")] = NATIVE,
    hlsdk: Annotated[Path | None, typer.Option(help="Compile against this Half-Life SDK.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Compile the bridge. Every target but native gives a self-contained file."""
    from rich.console import Console

    from cobot.admin.build import build_bridge
    from cobot.admin.targets import platform_named

    platform_named(target)
    out.mkdir(parents=True, exist_ok=True)
    with Console(stderr=True).status("Building the bridge (a target's first build takes minutes)"):
        file = str(shutil.copy(build_bridge(target, hlsdk).library, out))
    if as_json:
        print_json({"files": [file]})
    else:
        print(file)
