"""What every command's output has in common."""

import importlib.util
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from cobot.cli.progress import say
from cobot.support.errors import CobotError, missing_extra

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]


def print_json(result: Mapping[str, object]) -> None:
    print(json.dumps(result, allow_nan=False))


def checked_out_file(out: Path, kind: str, read: Callable[[Path], object]) -> Path:
    """Checks an `--out` before the work. An existing file must be of this `kind`, as judged by `read`."""
    if not out.parent.is_dir():
        raise CobotError(f"there is no folder {out.parent}")
    if out.exists() and not out.is_file():
        raise CobotError(f"{out} is a folder or a device: --out takes the name of the {kind}'s file")
    with suppress(CobotError):
        if not out.exists() or not out.stat().st_size or read(out):
            return out
    raise CobotError(f"--out would overwrite {out}, which is no {kind}: choose another name")


@contextmanager
def output_folder(folder: Path) -> Iterator[None]:
    """Makes the folder before the work. If it is new and still empty afterwards, removes it again."""
    new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        if new:
            with suppress(OSError):
                folder.rmdir()


def can_plot() -> bool:
    """Whether matplotlib is installed. If not, says so, and the command goes on without its plot."""
    if not (found := bool(importlib.util.find_spec("matplotlib"))):
        say(f"No plot was drawn, since {missing_extra('that needs matplotlib', 'plot')}")
    return found
