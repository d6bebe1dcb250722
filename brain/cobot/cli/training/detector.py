"""`cobot train detector`: learns to spot tricksters."""

from pathlib import Path
from typing import Annotated, Any

import typer

from cobot.cli.output import JsonFlag, checked_out_file, print_json
from cobot.cli.progress import progress, resumable
from cobot.cli.training.options import Out, Seed, Test, require

app = typer.Typer()


@app.command()
def detector(
    folder: Annotated[Path, typer.Argument(help="Recordings of CO-Bot's matches, one match in each.")],
    out: Out = None,
    test: Test = None,
    seed: Seed = 0,
    as_json: JsonFlag = False,
) -> None:
    """Learn to spot tricksters. The setting `social.detector` puts the result, detector.npz, in play."""
    require("sklearn", "matplotlib")

    from cobot.lab.detection.training import split, train_detector
    from cobot.social.detection.detector import FORMAT
    from cobot.wire.recording import recordings_in

    matches = split(recordings_in(folder), recordings_in(test) if test else [], seed)
    out = checked_out_file(out or folder / "detector.npz", FORMAT.kind, FORMAT.load)
    with resumable(), progress() as show:
        figures = train_detector(matches, out, seed, show)
    if as_json:
        print_json(figures)
    else:
        _print_for_people(figures)


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _print_for_people(figures: dict[str, Any]) -> None:
    print("Learned from {training_matches} matches and tested on {test_matches}.".format_map(figures))
    columns = [figures, figures["menus"]["plays"], figures["as_played"]]
    rows = {
        "After 20 encounters": ["Fresh casts", "Over plays", "As played"],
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
    for title, cells in rows.items():
        print(f"{title:24}" + "".join(f"{cell:>12}" for cell in cells))
    print("Wrote {model} and {plot}.".format_map(figures))
