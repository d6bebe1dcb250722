"""`cobot match`: plays seeded matches, on a real server or in the sandbox, and reports the score."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from cobot.cli.lab.options import JobsOption, SchedulerOption, listed
from cobot.cli.output import JsonFlag, print_json
from cobot.cli.progress import progress
from cobot.support.errors import CobotError

app = typer.Typer()


class Side(StrEnum):
    T = "t"
    CT = "ct"
    BOTH = "both"


@app.command()
def match(
    maps: Annotated[
        list[str] | None,
        typer.Option("--map", help="A map's name; repeat it or use commas [default: de_dust]."),
    ] = None,
    against: Annotated[
        str, typer.Option(metavar="WHO", help="yapb:0-4, zbot:0-3, none, cobot or cobot:OPTIONS.")
    ] = "cobot",
    us: Annotated[
        str, typer.Option("--as", metavar="WHO", help="Our side, such as cobot:brain=FILE.py:Class.")
    ] = "cobot",
    server: Annotated[
        Path | None,
        typer.Option(envvar="COBOT_SERVER_DIR", help="A dedicated server's folder; it is left unchanged."),
    ] = None,
    sandbox: Annotated[
        bool, typer.Option("--sandbox", help="Play in the sandbox, as happens anyway without a server.")
    ] = False,
    size: Annotated[int, typer.Option(min=1, max=16, help="Players on each side.")] = 5,
    side: Annotated[Side, typer.Option(help="The side we play; both takes turns.")] = Side.BOTH,
    matches: Annotated[int, typer.Option(min=1, max=10_000, help="Matches on each map.")] = 2,
    rounds: Annotated[int, typer.Option(min=1, max=1000, help="Rounds in a match.")] = 15,
    seed: Annotated[int, typer.Option(min=0, help="One seed gives one result.")] = 0,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    record: Annotated[
        Path | None, typer.Option(file_okay=False, help="Save each match here; on a server, with true state.")
    ] = None,
    store: Annotated[Path | None, typer.Option(help="Start from this store, and learn into it.")] = None,
    cvar: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="Change a rule.")] = None,
    even_money: Annotated[
        bool, typer.Option("--even-money", help="Start every round with the same full-buy budget.")
    ] = False,
    standalone: Annotated[bool, typer.Option("--standalone", help="Load without Metamod.")] = False,
    hlsdk: Annotated[Path | None, typer.Option(help="Build against this Half-Life SDK.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Play matches faster than real time: on a real server, or without one in the sandbox."""
    server = None if sandbox else server
    if not server and (cvar or standalone or hlsdk):
        raise CobotError("--cvar, --standalone and --hlsdk are for a real server: give --server DIR")

    from cobot.lab.matches.contestants import parse_who
    from cobot.lab.matches.match import MatchSpec
    from cobot.lab.matches.report import report
    from cobot.lab.matches.series import play_series, schedule
    from cobot.wire.messages import Team

    names = listed(maps or ["de_dust"])
    template = MatchSpec(
        server=server or Path(),
        map=names[0],
        us=parse_who(us),
        them=parse_who(against),
        size=size,
        rounds=rounds,
        seed=seed,
        record=record,
        store=store,
        cvars={name: value for name, _, value in (each.partition("=") for each in cvar or [])},
        even_money=even_money,
        standalone=standalone,
        hlsdk=hlsdk,
    )
    sides = [Team.T, Team.CT] if side is Side.BOTH else [Team[side.name]]
    specs = schedule(template, names, sides, matches)
    with progress("Building and baking" if server else "Starting") as show:
        results = play_series(
            specs,
            jobs=jobs,
            scheduler=scheduler,
            sandbox=not server,
            progress=lambda played: show("Playing rounds", played, len(specs) * rounds),
        )
    figures = report(results) | {"sandbox": not server}
    if as_json:
        print_json(figures)
    else:
        _print_for_people(f"{us} against {against}", figures)


def _print_for_people(title: str, figures: dict[str, Any]) -> None:
    print(f"{title}: {_score_line(figures)}")
    for name, on_map in figures["maps"].items():
        for side, score in on_map["sides"].items():
            print(f"  {name} as {side.upper()}: {_score_line(score)}")
    print("Rounds ended by", ", ".join(f"{token} {n}" for token, n in figures["outcomes"].items()))
    if figures["sandbox"]:
        print("This was the sandbox, which proves nothing about real play: give --server DIR for that.")
        return
    print(
        "Stuck {stuck_share:.1%} of the way; frames {frame_us[mean]:.0f} µs, p99 {frame_us[p99]:.0f}; "
        "ticks {tick_ms[mean]:.2f} ms, p99 {tick_ms[p99]:.2f}; "
        "{speedup:.0f} times real time per core".format_map(figures)
    )


def _score_line(score: dict[str, Any]) -> str:
    return (
        "won {won} of {rounds} rounds, {win_rate:.0%} ({interval[0]:.0%} to {interval[1]:.0%}), "
        "{kills} kills to {opponent_kills}".format_map(score)
    )
