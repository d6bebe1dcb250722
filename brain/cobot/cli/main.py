"""Gathers the commands, and turns an error meant for users into one line."""

import importlib
import io
import sys
from typing import Annotated

import typer

from cobot.support.errors import explained

COMMANDS = [  # modules, in the order in which --help lists their commands
    "lab.demo",
    "admin.serve",
    "lab.replay",
    "lab.match",
    "lab.audit",
    "lab.negotiate",
    "lab.experiment",
    "training.train",
    "lab.tune",
    "lab.export",
    "admin.map",
    "admin.bridge",
    "admin.install",
    "admin.keygen",
    "admin.store",
]

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"token_normalize_func": lambda word: word.strip().lower()},  # `--side CT` means ct
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"CO-Bot {version('cobot-cs')}")
        raise typer.Exit


@app.callback()
def cobot(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Counter-Strike 1.6 bots that play as a team, negotiate, trust and sometimes lie."""


for module in COMMANDS:
    app.add_typer(importlib.import_module(f"cobot.cli.{module}").app)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name may not fit a pipe's encoding.
    with explained():
        app()
