"""What the `cobot train` commands have in common."""

import importlib.util
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from cobot.errors import CobotError, missing_extra

Out = Annotated[Path | None, typer.Option(help="The model's file; by default, in that folder.")]
Test = Annotated[
    Path | None, typer.Option(help="Test on this folder's matches, in place of a share of the others.")
]
Seed = Annotated[int, typer.Option(min=0, help="One seed gives one model.")]


def require(*modules: str) -> None:
    for module in modules:
        if not importlib.util.find_spec(module):
            raise missing_extra(f"training needs {module}", "learn")


def writable(out: Path) -> Path:
    if not out.parent.is_dir():
        raise CobotError(f"there is no folder {out.parent}")
    if out.is_dir():
        raise CobotError(f"{out} is a folder: --out takes the name of the model's file")
    return out


@contextmanager
def progress(*, resumes: bool = True) -> Iterator[Callable[[str, int, int], None]]:
    """Tell it what is being done, and how much of how much. Off a terminal, it prints at each fifth."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    printed = set()
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Starting", total=None)

        def show(doing: str, done: int, total: int) -> None:
            bar.update(task, description=doing, completed=done, total=total)
            if not console.is_terminal and (fifth := (doing, 5 * done // total)) not in printed:
                printed.add(fifth)
                print(f"{doing}: {done} of {total}", file=sys.stderr)

        try:
            yield show
        except KeyboardInterrupt:
            if resumes:
                print("Stopped. The same command goes on from here.", file=sys.stderr)
            raise
