"""`cobot demo`: a sandbox match with commentary."""

from pathlib import Path
from typing import Annotated

import typer

from cobot.cli.output import JsonFlag, print_json
from cobot.cli.radar_option import RadarFlag, showing_radar

app = typer.Typer()


@app.command()
def demo(
    rounds: Annotated[int, typer.Option(min=1, help="Rounds to play.")] = 6,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="One seed gives one match.")] = 0,
    store: Annotated[Path | None, typer.Option(help="Start from this store and learn into it.")] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="DIR", file_okay=False, help="Record the match.")
    ] = None,
    radar: RadarFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Watch bots negotiate, lie and get caught, in a sandbox match. Needs no game."""
    typer.echo(
        "Two teams play bomb rounds in the sandbox, a model with no physics, through the real brain.\n"
        "The first run also compiles the path finder, which takes a little while.",
        err=as_json,
    )
    from cobot.lab.demo import play_demo

    with showing_radar(radar) as make_spectator:
        result = play_demo(
            rounds, seed, store, record, (lambda line: None) if as_json else typer.echo, make_spectator
        )
        if as_json:
            print_json(result)
