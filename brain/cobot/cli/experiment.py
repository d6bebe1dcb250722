"""`cobot experiment`: reruns the thesis's set-ups."""

import importlib.util
import json
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cobot.cli.output import JsonFlag, print_json
from cobot.cli.scheduler import SchedulerOption
from cobot.errors import CobotError

if TYPE_CHECKING:
    from rich.progress import Progress

app = typer.Typer()

NAMES_HELP = (
    "The thesis's learning, cooperative, honest, crude, trust, probing-strict and probing-lax; "
    "our random and probing-default; or all."
)


@app.command()
def experiment(
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help=NAMES_HELP)],
    server: Annotated[Path | None, typer.Option(help="Play on this server, not in the sandbox.")] = None,
    map_name: Annotated[str, typer.Option("--map")] = "de_dust",
    against: Annotated[str, typer.Option(metavar="WHO", help="As for match.")] = "cobot:solo",
    rounds: Annotated[int, typer.Option(min=1, max=100_000, help="For each set-up.")] = 100,
    seed: Annotated[int, typer.Option(min=0, help="One seed gives one result.")] = 0,
    tables: Annotated[Path | None, typer.Option(help="Role tables in place of the shipped ones.")] = None,
    record: Annotated[Path | None, typer.Option(help="Save each match here, as for training.")] = None,
    out: Annotated[Path, typer.Option(help="The folder for results and plots.")] = Path("experiment"),
    jobs: Annotated[int | None, typer.Option(min=1, help="Set-ups at once; one a core by default.")] = None,
    scheduler: SchedulerOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Rerun the thesis's experiments, three against three, and plot them."""
    from rich.console import Console
    from rich.progress import Progress

    from cobot.lab.experiments.findings import findings
    from cobot.lab.experiments.runner import Conditions, play_together
    from cobot.lab.experiments.setups import SETUPS
    from cobot.lab.matches.contestants import parse_who
    from cobot.lab.matches.series import cores
    from cobot.social.tables import Tables

    if unknown := [name for name in names if name not in (*SETUPS, "all")]:
        raise CobotError(f"there is no experiment {unknown[0]!r}: choose {', '.join(SETUPS)} or all")
    opponent = parse_who(against)
    learned = Tables.from_bytes(tables.read_bytes()) if tables else None
    conditions = Conditions(server, map_name, opponent, rounds, seed, learned, record, scheduler, jobs)
    out.mkdir(parents=True, exist_ok=True)

    console, found = Console(stderr=True), {}
    chosen = list(SETUPS if "all" in names else dict.fromkeys(names))
    at_once = len(chosen) if scheduler else jobs or cores()  # Each batch is saved as it ends.
    for batch in (chosen[first : first + at_once] for first in range(0, len(chosen), at_once)):
        with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
            bar.add_task(", ".join(batch), total=rounds * len(batch))
            played = play_together([SETUPS[name] for name in batch], conditions, partial(_show, bar))
        for name, results in zip(batch, played, strict=True):
            found[name] = findings(SETUPS[name], results)
            (out / f"{name}.json").write_text(json.dumps(found[name]), encoding="utf-8")
            print(_summary(found[name]), file=sys.stderr if as_json else sys.stdout, flush=True)

    plots = _draw(found, out)
    if as_json:
        print_json({"arena": "server" if server else "sandbox", "setups": found, "plots": plots})
    else:
        print(
            f"Results and plots are in {out}." + ("" if server else " The sandbox says nothing of real play.")
        )


def _show(bar: "Progress", played: int) -> None:
    bar.update(bar.task_ids[0], completed=played)


def _draw(found: dict[str, Any], out: Path) -> list[str]:
    if not importlib.util.find_spec("matplotlib"):
        print("No plots were drawn; for those, run: pip install matplotlib", file=sys.stderr)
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
