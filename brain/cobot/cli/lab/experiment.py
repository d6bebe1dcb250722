"""`cobot experiment`: reruns the thesis's set-ups."""

import json
import sys
from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import typer

from cobot.cli.lab.options import BrainOption, SchedulerOption
from cobot.cli.output import JsonFlag, can_plot, output_folder, print_json
from cobot.cli.progress import Show, progress, say
from cobot.support.errors import CobotError
from cobot.support.files import write_whole

app = typer.Typer()

NAMES_HELP = (
    "The thesis's learning, cooperative, honest, crude, trust, probing-strict and probing-lax; "
    "our random and probing-default; or all."
)
OPPONENT = "cobot:solo,tactics.stealth=32,tactics.armour_first=true,tactics.cheap_rifles=true"
"""Untuned bots with no teamwork: just strong enough that a worse team wins visibly fewer rounds."""


@app.command()
def experiment(
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help=NAMES_HELP)],
    server: Annotated[Path | None, typer.Option(help="Play on this server, not in the sandbox.")] = None,
    menu: Annotated[
        str, typer.Option(help="What squads negotiate: the thesis's roles, or plays.")
    ] = "thesis",
    brain: BrainOption = None,
    map_name: Annotated[str, typer.Option("--map")] = "de_dust",
    against: Annotated[str, typer.Option(metavar="WHO", help="As for match.")] = OPPONENT,
    rounds: Annotated[int, typer.Option(min=1, max=100_000, help="For each set-up.")] = 100,
    seed: Annotated[int, typer.Option(min=0, help="One seed gives one result.")] = 0,
    tables: Annotated[Path | None, typer.Option(help="Role tables in place of the shipped ones.")] = None,
    record: Annotated[
        Path | None, typer.Option(file_okay=False, help="Save each match here, as for training.")
    ] = None,
    out: Annotated[Path, typer.Option(file_okay=False, help="For results and plots.")] = Path("experiment"),
    jobs: Annotated[int | None, typer.Option(min=1, help="Set-ups at once; one a core by default.")] = None,
    scheduler: SchedulerOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Rerun the thesis's experiments, three against three, and plot them."""
    from cobot.lab.experiments.findings import findings
    from cobot.lab.experiments.runner import Conditions, play_together
    from cobot.lab.experiments.setups import SETUPS
    from cobot.lab.matches.contestants import parse_who
    from cobot.lab.matches.series import cores
    from cobot.social.diagrams.tables import RoleTables
    from cobot.support.documents import as_choice

    names = [as_choice(name) for name in names]
    if unknown := [name for name in names if name not in (*SETUPS, "all")]:
        raise CobotError(f"there is no experiment {unknown[0]!r}: choose {', '.join(SETUPS)} or all")
    if as_choice(menu) not in ("thesis", "plays"):
        raise CobotError(f"there is no menu {menu!r}: choose thesis or plays")
    over_plays = as_choice(menu) == "plays"
    setups = {name: setup.over_plays() if over_plays else setup for name, setup in SETUPS.items()}
    opponent = parse_who(against)
    learned = RoleTables.load(tables) if tables else None
    conditions = Conditions(server, map_name, opponent, rounds, seed, learned, record, scheduler, jobs, brain)

    found = {}
    chosen = list(SETUPS if "all" in names else dict.fromkeys(names))
    at_once = len(chosen) if scheduler else jobs or cores()  # Each batch is saved as it ends.
    with output_folder(out):
        for batch in (chosen[first : first + at_once] for first in range(0, len(chosen), at_once)):
            with progress() as show:
                told = partial(_tell, show, batch, rounds)
                played = play_together([setups[name] for name in batch], conditions, told)
            for name, results in zip(batch, played, strict=True):
                found[name] = findings(setups[name], results) | {"brain": brain, "against": against}
                _save(out / f"{name}.json", json.dumps(found[name]).encode())
                print(_summary(found[name]), file=sys.stderr if as_json else sys.stdout, flush=True)

    plots = _draw(found, out)
    if as_json:
        print_json({"arena": "server" if server else "sandbox", "setups": found, "plots": plots})
    else:
        print(
            f"Results and plots are in {out}." + ("" if server else " The sandbox says nothing of real play.")
        )


def _tell(show: Show, batch: list[str], rounds: int, played: int) -> None:
    show(", ".join(batch), played, rounds * len(batch))


def _save(file: Path, result: bytes) -> None:
    """An earlier result may have taken hours, so it is moved aside."""
    if file.exists() and file.read_bytes() != result:
        names = (file.with_suffix(f".{number}.json") for number in count(1))
        earlier = file.rename(next(name for name in names if not name.exists()))
        say(f"The earlier result is kept as {earlier}.")
    write_whole(file, result)


def _draw(found: dict[str, Any], out: Path) -> list[str]:
    if not can_plot():
        return []
    from cobot.lab.experiments.figures import draw

    return [str(file) for file in draw(found, out)]


def _summary(found: dict[str, Any]) -> str:
    line = "{title}: won {won} of {rounds}, {win_rate:.0%} ({interval[0]:.0%} to {interval[1]:.0%})"
    if found["thesis"]:
        line += "; the thesis won {thesis[won]} of {thesis[rounds]}"
    lines = [line.format_map(found)]
    lines.append("  deaths: " + ", ".join(f"{name} {s['deaths']}" for name, s in found["players"].items()))
    if found.get("trickster", {}).get("decisions"):
        line = "  {name} lies: its choice was taken in {choice_taken:.0%} of {decisions} decisions"
        lines.append(f"{line}, and it was voted out of {{voted_out:.0%}}".format_map(found["trickster"]))
    return "\n".join(lines)
