"""Each level's hit rate, measured as `cobot train aim` measures a teacher's.

python benchmarks/aim.py --server DIR
"""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from cobot.lab.aiming.duel_samples import duel_samples
from cobot.lab.aiming.hit_rates import HIT_RATES, ShotCounts
from cobot.lab.matches.contestants import Cobot
from cobot.lab.matches.match import MatchSpec, play_match
from cobot.wire.recording import Recording


def main(
    server: Annotated[Path, typer.Option(envvar="COBOT_SERVER_DIR")],
    map_name: Annotated[str, typer.Option("--map")] = "de_dust",
    rounds: Annotated[int, typer.Option(min=1, max=1000)] = 12,
) -> None:
    """Prints a Markdown table. Its figures go in brain/cobot/lab/aiming/hit_rates.py."""
    print("| Level | Shots | Hit rate | Near | Middling | Far |\n|---|---|---|---|---|---|")
    for level in HIT_RATES:
        with tempfile.TemporaryDirectory() as folder:
            bots = Cobot(level)
            play_match(MatchSpec(server, map_name, bots, bots, rounds=rounds, record=Path(folder)))
            players = [
                each
                for file in Path(folder).glob("*.cobot")
                for each in duel_samples(Recording(file).messages(truth=True)).values()
            ]
        shot_counts = ShotCounts.of(each.shot_counts for each in players)
        rates = " | ".join(
            f"{rate:.0%}" for rate in (shot_counts.hit_rate, *shot_counts.hits / shot_counts.shots.clip(1))
        )
        print(f"| {level} | {shot_counts.shots.sum():.0f} | {rates} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
