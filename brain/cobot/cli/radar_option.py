"""The --radar option of the commands that end by themselves."""

import contextlib
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from cobot.service.daemon_setup import MakeSpectator

RadarFlag = Annotated[bool, typer.Option("--radar", help="Show the game in the browser, until Ctrl-C.")]


@contextlib.contextmanager
def showing_radar(wanted: bool) -> Iterator["MakeSpectator | None"]:
    """Opens the page, and keeps it up after the block until the user has seen enough."""
    if not wanted:
        yield None
        return
    from cobot.service.radar.server import Radar

    with Radar(live=False) as radar:
        typer.echo(f"The radar is at {radar.url}", err=True)
        radar.open_browser()
        yield radar.new_feed
        with contextlib.suppress(KeyboardInterrupt):
            print(end="", flush=True)
            typer.echo(f"\nThe radar stays at {radar.url} until you press Ctrl-C.", err=True)
            while True:
                time.sleep(60)
