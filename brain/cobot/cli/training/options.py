"""What the `cobot train` commands have in common."""

import importlib.util
from pathlib import Path
from typing import Annotated

import typer

from cobot.support.errors import missing_extra

Out = Annotated[Path | None, typer.Option(help="The model's file; by default, in that folder.")]
Test = Annotated[
    Path | None, typer.Option(help="Test on this folder's matches, in place of a share of the others.")
]
Seed = Annotated[int, typer.Option(min=0, help="One seed gives one model.")]


def require(*modules: str) -> None:
    for module in modules:
        if not importlib.util.find_spec(module):
            raise missing_extra(f"training needs {module}", "learn")
