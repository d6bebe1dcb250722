"""`cobot bridge`: builds the library that goes into the game server."""

from pathlib import Path
from typing import Annotated

import typer

from cobot.admin.targets import NATIVE, PLATFORMS, platform_named
from cobot.cli.output import JsonFlag, print_json
from cobot.support.files import write_whole

app = typer.Typer()
bridge = typer.Typer(no_args_is_help=True, help="Build the library that goes into the game server.")
app.add_typer(bridge, name="bridge")


@bridge.command()
def build(
    out: Annotated[Path, typer.Option(file_okay=False, help="Where to put the library.")] = Path("dist"),
    target: Annotated[str, typer.Option(help=f"{NATIVE}, {', '.join(PLATFORMS)}.")] = NATIVE,
    hlsdk: Annotated[Path | None, typer.Option(help="Compile against this Half-Life SDK.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Compile the bridge. Every target but native gives a self-contained file."""
    target = target.strip().lower()
    platform_named(target)
    out.mkdir(parents=True, exist_ok=True)
    library = _build(target, hlsdk)
    write_whole(out / library.name, library.read_bytes())  # A running server may have the old one mapped.
    _show([out / library.name], as_json)


@bridge.command()
def release(
    out: Annotated[Path, typer.Option(file_okay=False, help="Where to put the release.")] = Path("dist"),
    as_json: JsonFlag = False,
) -> None:
    """From a checkout, make a wheel that carries every binary, a zip of addons/cobot/, and an sdist."""
    from cobot.admin.release import checkout, package

    checkout()
    _show(package({platform: _build(name) for name, platform in PLATFORMS.items()}, out), as_json)


@bridge.command()
def reference() -> None:
    """Print every console setting and command."""
    from cobot.admin import settings

    print(settings.reference(), end="")


def _build(target: str, hlsdk: Path | None = None) -> Path:
    from rich.console import Console

    from cobot.admin.build import build_bridge

    with Console(stderr=True).status(f"Building the bridge for {target} (the first time takes minutes)"):
        return build_bridge(target, hlsdk).library


def _show(files: list[Path], as_json: bool) -> None:
    if as_json:
        print_json({"files": [str(file) for file in files]})
    else:
        print(*files, sep="\n")
