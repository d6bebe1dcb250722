"""`cobot audit`: checks a recording against the fairness limits."""

from pathlib import Path
from typing import Annotated

import typer

from cobot.cli.output import JsonFlag, print_json

app = typer.Typer()


@app.command()
def audit(
    recording: Annotated[Path, typer.Argument(metavar="FILE", help="From `cobot match --server --record`.")],
    bsp: Annotated[Path, typer.Option(help="The map it was played on.")],
    as_json: JsonFlag = False,
) -> None:
    """Check a recording's reaction times, turn rates and sources of knowledge."""
    from cobot.lab import audit as lab

    found = lab.audit(recording, bsp)
    quickest = None if found.min_reaction is None else found.min_reaction * 1000
    if as_json:
        print_json(
            {
                "sightings_checked": found.sightings_checked,
                "commands_checked": found.commands_checked,
                "violations": found.violations,
                "first_violations": [violation._asdict() for violation in found.first_violations],
                "min_reaction_ms": quickest,
                "max_turn_speed": found.top_turn_speed,
                "max_turn_force": found.top_turn_force,
            }
        )
    else:
        for violation in found.first_violations:
            who = f"bot {violation.slot}" if violation.slot else "a team"
            print(f"{violation.time:8.2f} s  {violation.limit}: {who}: {violation.detail}")
        print(
            f"{found.violations} violations in {found.sightings_checked} sightings and "
            f"{found.commands_checked} commands. Fastest turn {found.top_turn_speed:.0f} degrees a second"
            + ("." if quickest is None else f"; quickest reaction {quickest:.0f} ms.")
        )
    if found.violations:
        raise typer.Exit(1)
