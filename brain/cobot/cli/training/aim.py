"""`cobot train aim`: learns an aim style from recordings and demos."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from cobot.cli.output import JsonFlag, checked_out_file, print_json
from cobot.cli.progress import progress, resumable, say
from cobot.cli.training.options import Out, Seed, Test, require

app = typer.Typer()


class Teachers(StrEnum):
    HUMANS = "humans"
    OTHER_BOTS = "other-bots"
    COBOTS = "cobots"


@app.command()
def aim(
    folder: Annotated[Path, typer.Argument(help="Recordings with true state, and players' demos (.dem).")],
    out: Out = None,
    teachers: Annotated[
        Teachers | None, typer.Option(help="Whom to learn from; by default the first of these who fought.")
    ] = None,
    player: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Learn from this player alone; may be repeated.")
    ] = None,
    test: Test = None,
    epochs: Annotated[int, typer.Option(min=1, max=100_000, help="Passes over the recordings.")] = 100,
    server: Annotated[
        Path | None, typer.Option(help="Spar on this server until the style is an even match for its level.")
    ] = None,
    map_name: Annotated[str, typer.Option("--map", help="Where to spar.")] = "de_dust",
    jobs: Annotated[int, typer.Option(min=1, max=2, help="Matches at once.")] = 2,
    seed: Seed = 0,
    as_json: JsonFlag = False,
) -> None:
    """Learn weapon choice, trigger and view changes. The setting `aim` puts the result, aim.npz, in play."""
    require("autograd", "matplotlib")

    import numpy as np

    from cobot.lab.aiming.calibration import Sparring
    from cobot.lab.aiming.demos.frames import SUFFIX as DEMO_SUFFIX
    from cobot.lab.aiming.splits import split_samples
    from cobot.lab.aiming.training import train_aim
    from cobot.lab.matches.series import MatchRunner
    from cobot.mind.agent.aiming.style import FORMAT
    from cobot.wire.recording import SUFFIX, recordings_in

    find = partial(recordings_in, suffixes=(SUFFIX, DEMO_SUFFIX))
    files, test_files = find(folder), find(test) if test else []
    out = checked_out_file(out or folder / "aim.npz", FORMAT.kind, FORMAT.load)
    with resumable(), progress() as show, MatchRunner(jobs=jobs) as runner:
        bout = Sparring(runner, server, map_name, seed) if server else None
        rng = np.random.default_rng(seed)
        split = split_samples(files, test_files, teachers, player or [], rng, partial(show, "Reading"))
        for reason in split.demos.left_out:
            say(f"Left out: {reason}")
        figures = train_aim(split, out, epochs, seed, show, bout)
    if as_json:
        print_json(figures)
    else:
        _print_for_people(figures)


def _print_for_people(figures: dict[str, Any]) -> None:
    held_out = len(figures["held_out"])
    tested = f"{held_out} held-out match{'es' * (held_out > 1)}" if held_out else "the match's last fights"
    lines = (
        "Learned from {training_cases} ticks of fighting by {teachers}.",
        "They hit with {hit_rate:.0%} of their shots; at those ranges the nearest level is {nearest_level}.",
        f"Error on {tested}: "
        + "{error:.4f}; a single network of as many weights has {single_network_error:.4f}.",
        "To be an even match for {level}, it aims {spread:.2f} times as far off as they do."
        if figures["bouts"]
        else "It may be stronger or weaker than that level: --server DIR evens them out.",
        *(["It also moves the view as the players who recorded the demos do."] if figures["hand"] else []),
        "Wrote {model} and {plot}.",
    )
    print("\n".join(lines).format_map(figures))
