"""What each kind of bot costs a real server, side by side in one run.

    python benchmarks/cost.py --server DIR

Each kind fills both teams at its top level. Matches run one at a time, taking the kinds in turn,
so that a change in the machine's load falls on all alike.
"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from cobot.cli.output import JsonFlag, print_json
from cobot.lab.host.server import FRAMES_PER_SECOND
from cobot.lab.matches.contestants import Cobot, Contestant, Yapb, Zbot
from cobot.lab.matches.match import MatchSpec
from cobot.lab.matches.report import report
from cobot.lab.matches.series import play_series
from cobot.support.errors import explained

KINDS: dict[str, Contestant] = {"CO-Bot": Cobot(), "YaPB": Yapb(4), "ZBot": Zbot(3)}
ZBOT_EXPERTS = 21
"""All that the stock profiles hold. Beyond that, one team is a level lower."""
HEADINGS = (
    "Bots",
    "Kind",
    "Frame µs, mean / p99",
    "Of the better peer's",
    "Tick ms, mean / p99",
    "Total CPU µs a frame",
)


def line_up(template: MatchSpec, who: Contestant, bots: int, seed: int) -> MatchSpec:
    them = Zbot(2) if isinstance(who, Zbot) and bots > ZBOT_EXPERTS else who
    return replace(template, us=who, them=them, size=bots // 2, their_size=bots - bots // 2, seed=seed)


def measure(template: MatchSpec, bots: int, matches: int) -> dict[str, dict[str, Any]]:
    specs = [line_up(template, who, bots, seed) for seed in range(matches) for who in KINDS.values()]
    results = play_series(specs, jobs=1)
    costs = {}
    for name, who in KINDS.items():
        figures = report([result for result in results if result.spec.us == who])
        total_us = 1e6 / FRAMES_PER_SECOND / figures["speedup"]
        costs[name] = {"frame_us": figures["frame_us"], "tick_ms": figures["tick_ms"], "total_us": total_us}
    ours, *peers = costs.values()
    ours["of_better_peer"] = {
        figure: ours["frame_us"][figure] / min(peer["frame_us"][figure] for peer in peers)
        for figure in ("mean", "p99")
    }
    return costs


def row(bots: str, name: str, cost: dict[str, Any]) -> list[str]:
    ours = "of_better_peer" in cost
    return [
        bots,
        name,
        "{mean:.0f} / {p99:.0f}".format_map(cost["frame_us"]),
        "{mean:.2f} / {p99:.2f}".format_map(cost["of_better_peer"]) if ours else "",
        "{mean:.2f} / {p99:.2f}".format_map(cost["tick_ms"]) if ours else "",
        f"{cost['total_us']:.0f}",
    ]


def main(
    server: Annotated[Path, typer.Option(envvar="COBOT_SERVER_DIR", help="With Metamod, YaPB and ZBot.")],
    map_name: Annotated[str, typer.Option("--map")] = "de_dust",
    bots: Annotated[list[int] | None, typer.Option(min=2, max=32, help="Default: 10, 20 and 30.")] = None,
    matches: Annotated[int, typer.Option(min=1, help="For each kind and count.")] = 2,
    rounds: Annotated[int, typer.Option(min=1)] = 8,
    as_json: JsonFlag = False,
) -> None:
    """Prints a Markdown table of the game thread's time per frame, the brain's per tick, and all CPU."""
    template = MatchSpec(server, map_name, Cobot(), rounds=rounds)
    table = {}
    for count in bots or (10, 20, 30):
        print(f"Measuring {count} bots", file=sys.stderr)
        table[str(count)] = measure(template, count, matches)
    if as_json:
        print_json(table)
        return
    rows = [row(count, name, cost) for count, costs in table.items() for name, cost in costs.items()]
    for cells in (HEADINGS, ["---"] * len(HEADINGS), *rows):
        print("|", " | ".join(cells), "|")


if __name__ == "__main__":
    with explained():
        typer.run(main)
