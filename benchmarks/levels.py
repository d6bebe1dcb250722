"""Even duels on a real server: each level against the one below, and the ends of the scale against the peers.

    python benchmarks/levels.py --server DIR

An even duel is one against one on a small map, with the same gun and armour and nothing to buy.
"""

from pathlib import Path
from typing import Annotated, Any

import typer

from cobot.lab.matches.contestants import parse_who
from cobot.lab.matches.match import MatchSpec
from cobot.lab.matches.report import report
from cobot.lab.matches.series import play_series, schedule
from cobot.world.rules import SIDES

MAPS = ("fy_pool_day", "fy_snow")
PAIRS = (
    "expert/yapb:4/ak47",
    "expert/yapb:4/m4a1",
    "expert/yapb:4/awp",
    "expert/hard/ak47",
    "hard/normal/ak47",
    "normal/easy/ak47",
    "easy/beginner/ak47",
    "beginner/zbot:0/ak47",
)


def even_duels(server: Path, us: str, them: str, gun: str, duels: int, seed: int = 0) -> dict[str, Any]:
    """The report of `cobot match`. Each of `us` and `them` is a level, or a peer such as yapb:4."""
    rules = {  # ReGameDLL's
        "mp_buytime": "0",
        "mp_freezetime": "0",
        "mp_weapons_allow_map_placed": "0",
        "mp_free_armor": "2",
        "mp_t_default_weapons_primary": gun,
        "mp_ct_default_weapons_primary": gun,
    }
    ours, theirs = (parse_who(who if ":" in who else f"cobot:level={who}") for who in (us, them))
    rounds = duels // (len(MAPS) * len(SIDES))
    template = MatchSpec(server, MAPS[0], theirs, ours, size=1, rounds=rounds, seed=seed, cvars=rules)
    return report(play_series(schedule(template, MAPS, SIDES, len(SIDES)), jobs=1))


def main(
    server: Annotated[Path, typer.Option(envvar="COBOT_SERVER_DIR", help="With ReGameDLL, YaPB and ZBot.")],
    pair: Annotated[list[str] | None, typer.Option(help="Such as expert/yapb:4/ak47. Default: all.")] = None,
    duels: Annotated[int, typer.Option(min=4, max=4000)] = 600,
    seed: int = 7,
) -> None:
    """Prints a Markdown table."""
    print("| Level | Against | Gun | Duels won | Shots that hit | Kills by the head |\n" + "|---" * 6 + "|")
    for us, them, gun in (each.split("/") for each in pair or PAIRS):
        found = even_duels(server, us, them, gun, duels, seed)
        won = "{won} of {rounds}, {win_rate:.0%}".format_map(found)
        aim = " | ".join(f"{share or 0:.0%}" for share in found["aim"]["ours"].values())
        print(f"| `{us}` | `{them}` | {gun} | {won} | {aim} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
