"""`cobot tune`: the genetic algorithm."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cobot.cli.lab.options import JobsOption, SchedulerOption, listed
from cobot.cli.output import JsonFlag, can_plot, output_folder, print_json
from cobot.cli.progress import progress, resumable, say
from cobot.support.errors import CobotError

if TYPE_CHECKING:
    from cobot.lab.matches.match import MatchResult, MatchSpec
    from cobot.lab.matches.series import MatchRunner
    from cobot.lab.tuning.run import Play, TuningRun

app = typer.Typer()


class Preset(StrEnum):
    GENERAL = "general"
    PAPER = "paper"


SANDBOX_MAP = "de_dust"
DEFAULTS: dict[Preset, dict[str, Any]] = {
    Preset.GENERAL: {
        "maps": "de_dust,de_dust2",
        "size": 5,
        "population": 16,
        "generations": 8,
        "rounds": 6,
        "trial": 6,
    },
    Preset.PAPER: {"maps": "de_dust2", "size": 15, "generations": 50, "rounds": 3, "trial": 24},
}


def _help(name: str, text: str) -> str:
    general, paper = (DEFAULTS[preset].get(name, "both teams") for preset in Preset)
    return f"{text} [default: {general}; paper: {paper}]"


@app.command()
def tune(
    server: Annotated[Path | None, typer.Option(help="Play on this server, not in the sandbox.")] = None,
    preset: Annotated[
        Preset, typer.Option(help="A team's tactics, or each bot's tastes as published.")
    ] = Preset.GENERAL,
    maps: Annotated[
        list[str] | None, typer.Option("--map", help=_help("maps", "Repeat it or use commas."))
    ] = None,
    against: Annotated[str | None, typer.Option(metavar="WHO", help="Whom to beat. [default: cobot]")] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="SETTING", help="Tune just these, such as stealth,spacing.")
    ] = None,
    size: Annotated[
        int | None, typer.Option(min=1, max=16, help=_help("size", "Players on each side."))
    ] = None,
    population: Annotated[
        int | None, typer.Option(min=2, max=200, help=_help("population", "Individuals."))
    ] = None,
    generations: Annotated[
        int | None, typer.Option(min=1, max=1000, help=_help("generations", "In all."))
    ] = None,
    rounds: Annotated[
        int | None, typer.Option(min=1, max=1000, help=_help("rounds", "Rounds in a match."))
    ] = None,
    trial: Annotated[
        int | None,
        typer.Option(min=0, max=10_000, help=_help("trial", "Matches on each map that judge the best.")),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**63 - 1, help="One seed gives one result.")] = 0,
    out: Annotated[
        Path, typer.Option(file_okay=False, help="The run's folder. A run that is there is resumed.")
    ] = Path("tuning"),
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Evolve better tactics, and write them as a profile for serve and match."""
    usual = DEFAULTS[preset]
    size, trial = size or usual["size"], usual["trial"] if trial is None else trial
    if preset is Preset.PAPER and (against or only or population):
        raise CobotError(
            "the paper's population plays itself, so it takes no --against, --only or --population"
        )
    if trial % 2 or trial == 2:
        raise CobotError(
            "--trial is 0, or an even number from 4 up, since matches come in pairs for the two sides"
        )

    from cobot.lab.matches.series import MatchRunner
    from cobot.lab.tuning.problem import TuningPlan
    from cobot.lab.tuning.run import TuningRun

    plan = TuningPlan(
        preset=preset.value,
        sandbox=server is None,
        maps=listed(maps or [usual["maps"] if server else SANDBOX_MAP]),
        size=size,
        population=population or usual.get("population", 2 * size),
        rounds=rounds or usual["rounds"],
        seed=seed,
        against=against or "cobot",
        only=tuple(sorted(listed(map(str.lower, only or [])))),
    )
    with (
        output_folder(out),
        resumable(),
        MatchRunner(jobs=jobs, scheduler=scheduler, sandbox=plan.sandbox) as arena,
    ):
        run = TuningRun(plan, server, out)
        _evolve(run, arena, generations or usual["generations"])
        plot = _draw(run, out / "fitness.png")
        verdict = run.trial(_shown(arena, "Trial"), trial) if trial else None
    seconds = sum(generation.seconds for generation in run.generations)
    if as_json:
        figures = {"profile": str(run.profile), "seconds": seconds, "generations": len(run.generations)}
        print_json(figures | {"arena": "server" if server else "sandbox", "plot": plot, "trial": verdict})
        return
    print(f"Wrote {run.profile} after {len(run.generations)} generations, which took {seconds:.0f} s.")
    if verdict:
        print(f"On fresh seeds {verdict['summary']}.")
    if not server:
        print("The sandbox says nothing of real play: tune with --server.")


def _evolve(run: "TuningRun", arena: "MatchRunner", generations: int) -> None:
    if run.generations:
        say(f"Resuming after generation {len(run.generations)}.")
        run.write_profile()
    for number in range(len(run.generations) + 1, generations + 1):
        title = f"Generation {number} of {generations}"
        done = run.advance(_shown(arena, title))
        mean = sum(done.fitness) / len(done.fitness)
        say(f"{title}: best fitness {done.fitness[0]:.3g}, mean {mean:.3g}, in {done.seconds:.0f} s")


def _shown(arena: "MatchRunner", title: str) -> "Play":
    def play(specs: "Sequence[MatchSpec]") -> "list[MatchResult]":
        total = sum(spec.rounds for spec in specs)
        with progress(title, logged=False) as show:
            return arena.play(specs, lambda played: show(title, played, total))

    return play


def _draw(run: "TuningRun", file: Path) -> str | None:
    if not can_plot():
        return None
    from cobot.lab.tuning.figure import draw

    draw(run, file)
    return str(file)
