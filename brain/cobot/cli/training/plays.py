"""`cobot train plays`: learns the diagram that chooses among plays, from matches on a real server."""

from pathlib import Path
from typing import Annotated

import typer

from cobot.cli.lab.options import JobsOption, SchedulerOption, listed
from cobot.cli.output import JsonFlag, checked_out_file, print_json
from cobot.cli.progress import progress
from cobot.cli.training.options import Out

MAPS = "de_dust2,cs_italy,de_nuke,de_train,de_dust,de_aztec,de_cbble"

app = typer.Typer()


@app.command()
def plays(
    folder: Annotated[
        Path, typer.Argument(help="Where the cases are kept. A stopped run goes on from them.")
    ],
    server: Annotated[
        Path | None, typer.Option(help="A server's folder with YaPB and ZBot. Without it, nothing is played.")
    ] = None,
    maps: Annotated[str, typer.Option("--map", help="Maps' names, with commas between.")] = MAPS,
    rounds: Annotated[int, typer.Option(min=1, max=1_000_000, help="Rounds to play in all.")] = 2880,
    seed: Annotated[int, typer.Option(min=0, help="One seed gives one result.")] = 0,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    out: Out = None,
    as_json: JsonFlag = False,
) -> None:
    """Learn which play wins where. The setting `social.plays` puts the result, plays.npz, in play."""
    from cobot.lab.experiments.play_training import gather, read_examples, training_matches
    from cobot.lab.matches.series import MatchRunner
    from cobot.mind.plays import PLAYS
    from cobot.social.diagrams.plays.tables import FILE_FORMAT, PlayTables

    if server:
        folder.mkdir(parents=True, exist_ok=True)
    out = checked_out_file(out or folder / "plays.npz", "diagram of plays", FILE_FORMAT.load)
    if server:
        specs = training_matches(server, listed([maps]), rounds, seed)
        with progress("Building and baking") as show, MatchRunner(jobs=jobs, scheduler=scheduler) as runner:
            gather(specs, folder, runner, lambda played: show("Playing rounds", played, rounds))
    examples = read_examples(folder)

    from cobot.social.diagrams.plays.training import train

    # Stores number their cases by the shipped order, so new plays come after those.
    moments = {play.name: play.moment for play in PLAYS}
    diagram, tables = train(
        examples, {name: moments[name] for name in [*PlayTables.shipped().plays, *moments]}
    )
    FILE_FORMAT.save(out, tables.arrays | diagram.arrays)
    swings = {
        play.name: {
            "t": round(tables.mean_swing(play.name, True), 4),
            "ct": round(tables.mean_swing(play.name, False), 4),
        }
        for play in PLAYS
    }
    if as_json:
        print_json({"model": str(out), "calls": len(examples), "mean_swing": swings})
    else:
        print(f"Learned from {len(examples)} calls, and wrote {out}.")
