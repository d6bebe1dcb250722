"""`cobot serve`: runs the brain, or checks that it is running."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def serve(
    bind: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Where to listen [default: tcp://127.0.0.1:27555].")
    ] = None,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The settings [default: COBOT_HOME/brain.toml].")
    ] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="DIR", file_okay=False, help="Record each map played.")
    ] = None,
    radar: Annotated[
        bool, typer.Option("--radar", help="Show both teams in this machine's browser.")
    ] = False,
    metrics: Annotated[
        int | None, typer.Option(metavar="PORT", min=0, max=65535, help="Serve Prometheus metrics.")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Only ask whether that brain is serving.")] = False,
) -> None:
    """Run the brain for any number of game servers."""
    from cobot.service.settings import load_settings

    options = {"bind": bind, "record": record, "radar": radar or None, "metrics_port": metrics}
    given = {name: value for name, value in options.items() if value is not None}
    settings = load_settings(config).model_copy(update=given)
    if check:
        from cobot.service.monitoring import health

        keyring = settings.keyring()
        health.check(settings.bind, key_file=keyring.own() if keyring else None)
        print(f"The brain at {settings.bind} is serving.")
    else:
        from cobot.service import serving

        serving.serve(settings, browse=radar)
