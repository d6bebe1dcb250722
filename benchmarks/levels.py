"""Each level's reaction time, hit rate and headshot share, in duels on a real server.

python benchmarks/levels.py --server DIR
"""

from pathlib import Path
from typing import Annotated

import typer

from cobot.lab.matches.contestants import LEVELS
from marksmanship import duel


def main(
    server: Annotated[Path, typer.Option(envvar="COBOT_SERVER_DIR", help="With ReGameDLL.")],
    map_name: Annotated[str, typer.Option("--map")] = "fy_pool_day",
    duels: Annotated[int, typer.Option(min=1, max=1000)] = 500,
) -> None:
    """Prints a Markdown table."""
    print("| Level | Duels | First shot, median | Hit rate | Hits on the head |\n|---|---|---|---|---|")
    for level in LEVELS:
        found = duel(server, map_name, level, duels)
        figures = f"{found.first_shot_ms:.0f} ms | {found.hit_rate:.0%} | {found.headshot_share:.0%}"
        print(f"| {level} | {found.duels} | {figures} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
