"""`cobot train detector`: learns to spot tricksters."""

import importlib.util
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from cobot.cli.output import JsonFlag, print_json
from cobot.errors import CobotError, missing_extra

app = typer.Typer()


@app.command()
def detector(
    folder: Annotated[Path, typer.Argument(help="Recordings of CO-Bot's matches, one match in each.")],
    out: Annotated[Path | None, typer.Option(help="By default, detector.npz in that folder.")] = None,
    test: Annotated[
        Path | None, typer.Option(help="Test on this folder's matches, in place of 30% of the others.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="One seed gives one model.")] = 0,
    as_json: JsonFlag = False,
) -> None:
    """Learn to spot tricksters. The setting `social.detector` puts the result in play."""
    if not all(map(importlib.util.find_spec, ("sklearn", "matplotlib"))):
        raise missing_extra("training needs scikit-learn and matplotlib", "learn")

    from rich.console import Console
    from rich.progress import Progress

    from cobot.lab.detection.training import split, train_detector
    from cobot.wire.recording import recordings_in

    matches = split(recordings_in(folder), recordings_in(test) if test else [], seed)
    out = out or folder / "detector.npz"
    if not out.parent.is_dir():
        raise CobotError(f"there is no folder {out.parent}")
    if out.is_dir():
        raise CobotError(f"{out} is a folder: --out takes the name of the model's file")
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Starting", total=None)

        def show(doing: str, done: int, total: int) -> None:
            bar.update(task, description=doing, completed=done, total=total)
            if not console.is_terminal:
                print(f"{doing}: step {done + 1} of {total}", file=sys.stderr)

        try:
            figures = train_detector(matches, out, seed, show)
        except KeyboardInterrupt:
            print("Stopped. The same command goes on from here.", file=sys.stderr)
            raise
    if as_json:
        print_json(figures)
    else:
        _print_for_people(figures)


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _print_for_people(figures: dict[str, Any]) -> None:
    print("Learned from {training_matches} matches and tested on {test_matches}.".format_map(figures))
    columns = [figures, figures["as_played"]]
    rows = {
        "After 20 encounters": ["Fresh casts", "As played"],
        "Verdicts": [column["pairs"] for column in columns],
    }
    for key, title in {
        "balanced_accuracy": "Balanced accuracy",
        "seen_kinds": "  on kinds trained on",
        "unseen_kinds": "  on unseen kinds",
        "rules_alone": "  of the rules alone",
        "false_accusations": "Honest bots accused",
    }.items():
        rows[title] = [_percent(column[key]) for column in columns]
    for title, (fresh, played) in rows.items():
        print(f"{title:24}{fresh:>12}{played:>12}")
    print("Wrote {model} and {plot}.".format_map(figures))
