"""Whether the sandbox ranks unlike policies as a real server does.

python benchmarks/sandbox_ranking.py --server DIR

Each policy plays five a side on de_dust with even money, half of its rounds on each side.
"""

from pathlib import Path
from typing import Annotated

import typer
from scipy import stats

import cobot
from cobot import Body, Command, Pace, Role, Team
from cobot.lab.matches.contestants import parse_who
from cobot.lab.matches.match import MatchSpec
from cobot.lab.matches.report import score
from cobot.lab.matches.series import play_series, schedule
from cobot.world.rules import SIDES

OPPONENT = "cobot:solo"
MATCH_ROUNDS = 25
SITES = ("A", "B")


class _Commanded(cobot.TeamBrain):
    """Gives only what an agent of the environment could. The bomb, once it is down, comes first."""

    role, pace = Role.NONE, Pace.RUN

    def begin_round(self) -> None:
        self.site = int(self.rng.integers(len(SITES)))

    def destination(self, bot: Body) -> str:
        return SITES[self.site]

    def command(self, bot: Body) -> Command:
        beliefs = self.beliefs
        if beliefs.game.bomb_planted and beliefs.team == Team.CT and not beliefs.bomb:
            return Command(SITES[int(beliefs.now // 15) % 2], self.role, Pace.RUN)
        if beliefs.bomb:
            return Command("bomb", self.role, Pace.RUN)
        return Command(self.destination(bot), self.role, self.pace)


class Rush(_Commanded):
    """All run to one site, and storm."""

    role = Role.STORM


class Creep(_Commanded):
    """All walk to one site, and suppress."""

    role, pace = Role.SUPPRESS, Pace.WALK


class Split(_Commanded):
    """Half run to each site."""

    def destination(self, bot: Body) -> str:
        return SITES[bot.slot % 2]


class Chase(_Commanded):
    """All run at the nearest enemy seen, or else at the enemy's spawn."""

    role = Role.STORM

    def destination(self, bot: Body) -> str:
        if self.beliefs.contacts:
            return "enemy"
        if self.beliefs.now > self.beliefs.live_since + 40:
            return SITES[self.site]
        return "CT spawn" if self.beliefs.team == Team.T else "T spawn"


POLICIES = {
    "plays": "cobot",
    "submachine guns": "cobot:tactics.style.weapons.mp5navy=1",
    **{
        kind.__name__.lower(): f"cobot:brain={__file__}:{kind.__name__}"
        for kind in _Commanded.__subclasses__()
    },
}


def win_rates(server: Path | None, rounds: int, seed: int, jobs: int | None) -> list[float]:
    rates = []
    for name, who in POLICIES.items():
        template = MatchSpec(
            server or Path(),
            "de_dust",
            parse_who(OPPONENT),
            parse_who(who),
            rounds=MATCH_ROUNDS,
            seed=seed,
            even_money=True,
        )
        specs = schedule(template, ["de_dust"], SIDES, rounds // MATCH_ROUNDS)
        results = play_series(specs, jobs=jobs, sandbox=not server)
        by_side = ", ".join(f"{sum(r.won for r in results if r.spec.side == s)} as {s.name}" for s in SIDES)
        line = "won {won} of {rounds}, {win_rate:.0%}".format_map(found := score(results))
        print(f"{'server' if server else 'sandbox'}, {name}: {line} ({by_side})", flush=True)
        rates.append(found["win_rate"])
    return rates


def main(
    server: Annotated[Path | None, typer.Option(help="Without it, only the sandbox is played.")] = None,
    server_rounds: int = 100,
    sandbox_rounds: int = 200,
    seed: int = 0,
    jobs: int | None = None,
) -> None:
    real = win_rates(server, server_rounds, seed, jobs) if server else None
    if sandbox_rounds:
        modelled = win_rates(None, sandbox_rounds, seed, jobs)
        if real:
            print(f"Spearman's rank correlation: {stats.spearmanr(real, modelled).statistic:.2f}")


if __name__ == "__main__":
    typer.run(main)
