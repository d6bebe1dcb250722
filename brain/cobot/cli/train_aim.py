"""`cobot train aim`: learns an aim style from recordings."""

import importlib.util
import sys
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from cobot.cli.output import JsonFlag, print_json
from cobot.errors import CobotError, missing_extra

app = typer.Typer()


class Teachers(StrEnum):
    HUMANS = "humans"
    OTHER_BOTS = "other-bots"
    COBOTS = "cobots"


@app.command()
def aim(
    folder: Annotated[Path, typer.Argument(help="Recordings with true state.")],
    out: Annotated[Path | None, typer.Option(help="By default, aim.npz in that folder.")] = None,
    teachers: Annotated[
        Teachers | None, typer.Option(help="Whom to learn from; by default the first of these who fought.")
    ] = None,
    player: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Learn from this player alone; may be repeated.")
    ] = None,
    test: Annotated[
        Path | None, typer.Option(help="Test on this folder's matches, in place of a quarter of the others.")
    ] = None,
    epochs: Annotated[int, typer.Option(min=1, max=100_000, help="Passes over the recordings.")] = 100,
    seed: Annotated[int, typer.Option(min=0, help="One seed gives one model.")] = 0,
    as_json: JsonFlag = False,
) -> None:
    """Learn weapon choice, trigger and view changes. The setting `aim` puts the result in play."""
    if not importlib.util.find_spec("matplotlib"):
        raise missing_extra("training needs matplotlib", "learn")

    import numpy as np
    from rich.console import Console
    from rich.progress import Progress

    from cobot.lab.aiming.syllabus import gather
    from cobot.lab.aiming.training import train_aim
    from cobot.wire.recording import recordings_in

    files, test_files = recordings_in(folder), recordings_in(test) if test else []
    out = out or folder / "aim.npz"
    if out.is_dir() or not out.parent.is_dir():
        raise CobotError(f"--out takes a file's name in a folder that exists, and {out} is none")
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Starting", total=None)

        def show(doing: str, done: int, total: int) -> None:
            bar.update(task, description=doing, completed=done, total=total)
            if not console.is_terminal and done % max(total // 5, 1) == 0:
                print(f"{doing}: {done} of {total}", file=sys.stderr)

        rng = np.random.default_rng(seed)
        syllabus = gather(files, test_files, teachers, player or [], rng, partial(show, "Reading"))
        try:
            figures = train_aim(syllabus, out, epochs, seed, partial(show, "Learning"))
        except KeyboardInterrupt:
            print("Stopped. The same command goes on from here.", file=sys.stderr)
            raise
    if as_json:
        print_json(figures)
    else:
        _print_for_people(figures)


def _print_for_people(figures: dict[str, Any]) -> None:
    held_out = len(figures["held_out"])
    tested = f"{held_out} held-out match{'es' * (held_out > 1)}" if held_out else "the match's last fights"
    lines = (
        "Learned from {training_cases} ticks of fighting by {teachers}.",
        "They hit with {hit_rate:.0%} of their shots, which at those ranges is nearest to the level {level}.",
        f"Error on {tested}: "
        + "{error:.4f}; a single network of as many weights has {single_network_error:.4f}.",
        "Wrote {model} and {plot}.",
    )
    print("\n".join(lines).format_map(figures))
