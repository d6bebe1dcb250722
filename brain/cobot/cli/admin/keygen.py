"""`cobot keygen`: makes the keys for a game server on another machine."""

from pathlib import Path
from typing import Annotated

import typer

from cobot.cli.output import JsonFlag, print_json

app = typer.Typer()


@app.command()
def keygen(
    name: Annotated[str, typer.Argument(help="What to call the game server.")] = "server",
    keys: Annotated[Path | None, typer.Option(help="Other keys than the ones `serve` uses.")] = None,
    out: Annotated[Path, typer.Option(help="The file to write for the game server.")] = Path("keys.cfg"),
    as_json: JsonFlag = False,
) -> None:
    """Make the keys with which a game server on another machine reaches the brain."""
    from cobot.service.settings import load_settings
    from cobot.wire.keys import Keyring

    keyring = Keyring(keys or load_settings().keys)
    created = keyring.issue(name, out)
    if as_json:
        print_json({"keys": str(keyring.folder), "file": str(out), "created": created})
        return
    print(
        f"{'Wrote' if created else 'Kept'} {out}. Put it in the server's cstrike/addons/cobot/ as keys.cfg."
    )
    print(f"The brain's keys are in {keyring.folder}. Keep both secret.")
