"""What the commands that play or replay matches have in common."""

from collections.abc import Iterable
from typing import Annotated

import typer

BrainOption = Annotated[
    str | None, typer.Option(metavar="FILE.py:Class", help="A team brain whose rules replace CO-Bot's.")
]
JobsOption = Annotated[int | None, typer.Option(min=1, help="Matches at once; one a core by default.")]
UserBrainOption = Annotated[
    str | None, typer.Option(metavar="FILE.py:Class", help="Your own brain, if it played this side.")
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on the Dask cluster that has this scheduler.")
]


def listed(given: Iterable[str]) -> tuple[str, ...]:
    """The names of an option that may be repeated or hold commas, each once."""
    return tuple(dict.fromkeys(name.strip() for names in given for name in names.split(",")))
